package dev.assay.value;

/** What became of one check or rubric item. */
public sealed interface Verdict {
  /** The evidence for a result, or the reason why there is none. */
  String detail();

  /** The item was met. */
  @Stored("Passed")
  record Passed(String detail) implements Verdict {}

  /** The item was not met. */
  @Stored("Failed")
  record Failed(String detail) implements Verdict {}

  /** The item was not evaluated. */
  @Stored("Unrun")
  record Unrun(Why why, String detail) implements Verdict {}

  /** The item was tried, and the grader itself failed. */
  @Stored("Errored")
  record Errored(String detail) implements Verdict {}

  /** Why an item did not run, which decides how it is scored. */
  enum Why {
    /** Nobody was asked to grade it. It is left out. */
    BY_DESIGN,
    /**
     * The agent cannot give the evidence. It is left out, and the attempt cannot be said to pass.
     */
    UNOBSERVABLE,
    /** Something that it builds on failed. It counts as not met. */
    BLOCKED,
    /** It is yet to be graded, or was graded under another definition. The score is unknown. */
    PENDING
  }

  static Verdict of(boolean met, String detail) {
    return met ? new Passed(detail) : new Failed(detail);
  }

  default String status() {
    return StoredNames.tag(getClass());
  }
}
