package dev.assay.runner;

/** The names of the files that a call leaves. */
public final class CallFiles {
  public static final String INPUT = "input.txt";
  public static final String OUTPUT = "stdout";
  public static final String ERRORS = "stderr";
  public static final String ANSWER = "answer.md";

  private CallFiles() {}

  /** The path of the input, standard output or standard error of a turn, counted from 1. */
  static String of(int turn, String name) {
    return turn == 1 ? name : "turn-" + turn + "/" + name;
  }
}
