package dev.assay.api;

/** Something to which the user can say yes or no. */
public record Question(Kind kind, String text) {
  /** What a yes allows. */
  public enum Kind {
    WRITE_ACCESS,
    SHELL_ACCESS,
    /** More calls of a model. */
    SPENDING,
    /** A change to the user's own files. */
    EDIT,
    /** The removal of stored runs. */
    REMOVAL
  }
}
