format: jb-book
root: index
parts:
  - caption: Part I. The idea
    numbered: 1
    chapters:
      - file: chapters/steins-paradox
      - file: chapters/why-it-works
      - file: chapters/big-picture
      - file: chapters/intervals
      - file: chapters/unequal-variances
  - caption: Part II. In practice
    numbered: 1
    chapters:
      - file: chapters/covariates
      - file: chapters/full-bayes
      - file: chapters/counts
      - file: chapters/when-it-fails
      - file: chapters/learning-the-prior
      - file: chapters/shrinkage-everywhere
      - file: chapters/your-own-data
  - caption: For students
    chapters:
      - file: progress
      - file: review
      - file: your-numbers
      - file: homework
      - file: appendices/practise
  - caption: For instructors
    chapters:
      - file: teaching/plans
      - file: teaching/notes
      - file: teaching/assignments
  - caption: Appendices
    chapters:
      - file: appendices/who-was-james
      - file: appendices/article-recomputed
      - file: appendices/notation
      - file: appendices/data
      - file: appendices/library
      - file: appendices/inside-shrink
      - file: appendices/references
