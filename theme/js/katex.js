// Fetched only once a student types some maths.
import katex from "katex";

window.steinKatex = katex;
