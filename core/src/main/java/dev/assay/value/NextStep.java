package dev.assay.value;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * A command on a stored run that would get the user further. A front end may show it as a command
 * line, or carry it out through the API.
 *
 * @param options further arguments, in which a word in capitals is for the user to fill in
 * @param before the words that lead up to the command
 * @param after the words that follow it
 */
@Stored("NextStep")
public record NextStep(
    Command command, RunId run, List<String> options, String before, String after) {
  public NextStep {
    options = List.copyOf(options);
  }

  /** The commands that are suggested. */
  public enum Command {
    RESUME,
    REPLAY,
    PROBE,
    JUDGE,
    AUDIT,
    SHOW
  }

  public static NextStep of(Command command, RunId run, String... options) {
    return new NextStep(command, run, List.of(options), "", "");
  }

  /** This step, with the words that stand around its command. */
  public NextStep between(String wordsBefore, String wordsAfter) {
    return new NextStep(command, run, options, wordsBefore, wordsAfter);
  }

  /**
   * The step as a command line. {@code storeOption} is " --store DIR", or empty for the default
   * store.
   */
  public String commandLine(String storeOption) {
    return "assay "
        + Words.of(command)
        + " "
        + run
        + storeOption
        + options.stream()
            .map(option -> " " + (command == Command.SHOW ? Words.argument(option) : option))
            .collect(joining());
  }

  /** The command within its words. */
  public String sentence(String storeOption) {
    return before + "`" + commandLine(storeOption) + "`" + after;
  }
}
