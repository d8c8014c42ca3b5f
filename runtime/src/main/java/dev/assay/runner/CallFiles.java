package dev.assay.runner;

/** The names of the files that a call leaves. */
public final class CallFiles {
  public static final String INPUT = "input.txt";
  public static final String OUTPUT = "stdout";
  public static final String ERRORS = "stderr";
  public static final String ANSWER = "answer.md";

  /** The folder, within an attempt's, of the simulated user's calls. */
  public static final String USER = "user";

  static final String ATTACHMENTS = "attachments.json";

  /** Holds the model's words, if it refused the pictures. */
  static final String PICTURES_REFUSED = "pictures-refused.txt";

  /** The folder of an exchange in which the model refused the reply's schema. */
  static final String WITH_SCHEMA = "with-schema";

  private CallFiles() {}

  /** The path of the input, standard output or standard error of a turn, counted from 1. */
  static String of(int turn, String name) {
    return turn == 1 ? name : "turn-" + turn + "/" + name;
  }
}
