RIGHT = {}
WRONG = {}
NUMBERS = {}
