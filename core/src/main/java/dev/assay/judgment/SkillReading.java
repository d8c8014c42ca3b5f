package dev.assay.judgment;

import static java.util.stream.Collectors.joining;

import dev.assay.attempt.SkillUse;
import dev.assay.attempt.Step;
import dev.assay.judgment.ShellCommands.Piece;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Finds the part of a shell command that reads a skill. In doubt a part stays, since hidden work
 * would count against the skill's side alone.
 *
 * @param pointsAtSkills whether a text has the path of an installed skill
 */
record SkillReading(SkillUse use, Predicate<String> pointsAtSkills) {
  private static final Pattern SHOWS_FILES =
      Pattern.compile(
          """
          (?sx) [({\\s]* (?:(?:then|do|xargs)\\s+)?
          (?:cat|head|tail|sed|awk|less|more|nl|bat|grep|rg|type|Get-Content|ls|find|tree|wc|sort|uniq|cut)
          (?:[\\s)].*)?
          """);

  /** A redirection, an edit in place, a script in a file, or another program that find runs. */
  private static final Pattern DOES_MORE =
      Pattern.compile(
          "\\s>>?\\h*+(?!&|/dev/null)[^\\s>]|\\bsed\\h+-i|\\s-f\\s|\\s-exec\\s(?!cat|head)|\\s-delete\\b");

  private static final Pattern CHANGES_FOLDER = Pattern.compile("(?s)\\W*(?:cd|pushd|popd)\\b.*");

  /** Commands that are no work by themselves, and only go with the reading. */
  private static final Pattern IDLE =
      Pattern.compile("(?s)\\W*(?:(?:echo|printf|pwd|true|cd|popd|for|if|done|fi)\\b[^>|]*)?");

  /** The command without its reading of a skill; empty if it did nothing else. */
  Optional<String> restOf(Step.ToolCall call) {
    List<Piece> all = ShellCommands.pipelines(call.target());
    List<Piece> kept = withoutKnownReading(call, all);
    if (kept.equals(all)) {
      if (use.loadedBy(call).findAny().isEmpty()) {
        return Optional.of(call.target());
      }
      // The output shows that a skill was read, and no path says which part read it.
      kept = all.stream().filter(piece -> !onlyShows(piece.text())).toList();
    }
    return kept.stream().allMatch(piece -> IDLE.matcher(piece.text()).matches())
        ? Optional.empty()
        : Optional.of(ShellCommands.joined(kept));
  }

  private List<Piece> withoutKnownReading(Step.ToolCall call, List<Piece> all) {
    var kept = new ArrayList<Piece>();
    boolean inSkill = false;
    for (Piece piece : all) {
      String text = piece.text();
      boolean wasInSkill = inSkill;
      if (CHANGES_FOLDER.matcher(text).matches()) {
        inSkill = pointsAtSkills.test(text);
        if (inSkill || wasInSkill) {
          continue;
        }
      }
      // A subshell's folder ends with it.
      inSkill &= !text.endsWith(")");
      if (((wasInSkill || pointsAtSkills.test(text)) && onlyShows(text)) || loads(call, text)) {
        otherFiles(text).ifPresent(rest -> kept.add(new Piece(piece.separator(), rest)));
      } else {
        kept.add(piece);
      }
    }
    return kept;
  }

  /** Whether one line opens a SKILL.md, by whatever program. */
  private boolean loads(Step.ToolCall call, String pipeline) {
    var alone =
        new Step.ToolCall(
            call.name(), call.action(), pipeline, call.arguments(), "", Step.Status.OK);
    return !pipeline.contains("\n")
        && !DOES_MORE.matcher(pipeline).find()
        && use.loadedBy(alone).findAny().isPresent();
  }

  /** Whether a pipeline shows files, and neither saves them nor feeds them to a program. */
  private static boolean onlyShows(String pipeline) {
    return !DOES_MORE.matcher(pipeline).find()
        && ShellCommands.stages(pipeline).stream().allMatch(SHOWS_FILES.asMatchPredicate());
  }

  /** What is left of a plain {@code cat} that also names files of the workspace. */
  private Optional<String> otherFiles(String pipeline) {
    String rest =
        Arrays.stream(pipeline.split(" +")).filter(pointsAtSkills.negate()).collect(joining(" "));
    return Optional.of(rest)
        .filter(_ -> pointsAtSkills.test(pipeline) && rest.matches("cat( [\\w.][\\w./-]*+)++"));
  }
}
