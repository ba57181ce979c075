# What a model behind an API is told of the tools with which it reads its working folder.
tools:
  - name: list_files
    description: List one folder of your working folder.
    parameters:
      type: object
      properties:
        path: {type: string, description: 'The folder. "." is the top.'}
      required: [path]
  - name: read_file
    description: Read a file of your working folder. Each line comes after its number and a "|".
    parameters:
      type: object
      properties:
        path: {type: string}
        start_line: {type: integer, description: The first line to read. By default 1.}
      required: [path]
  - name: search
    description: Find the lines that hold a text, in any letter case. It is not a regular expression.
    parameters:
      type: object
      properties:
        text: {type: string}
        path: {type: string, description: A file or folder to search. By default all.}
      required: [text]
results:
  missing: There is no such file or folder in your working folder. Give a path from its top.
  binary: That file is binary, and cannot be shown.
  nothing: (nothing)
  more: (There is more. Read on with start_line, or narrow the path or the text.)
  cut: (That line is too long, and was cut. There is more.)
  spent: You may read no more. Answer now, and name any file under review that you have not read in full.
  no tool: There is no such tool. There are list_files, read_file and search.
  no text: Give the text to search for.
  arguments: "The arguments are not as asked: {error}"
