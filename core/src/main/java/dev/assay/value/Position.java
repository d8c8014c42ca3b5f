package dev.assay.value;

/** A place in a user's file. Lines and columns start at 1, and 0 means the file as a whole. */
@Stored("Position")
public record Position(String file, int line, int column) {
  public static Position of(String file) {
    return new Position(file, 0, 0);
  }

  @Override
  public String toString() {
    return line == 0 ? file : file + ":" + line + ":" + column;
  }
}
