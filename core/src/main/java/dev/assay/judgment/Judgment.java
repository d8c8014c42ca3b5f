package dev.assay.judgment;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.assay.attempt.Call;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Criteria;
import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import dev.assay.value.Stored;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A judge's rulings on one attempt. Once sealed, it never changes.
 *
 * @param seal the seal of the attempt that was judged
 * @param created when an outside judge's rulings were taken in; a call has its own time
 * @param instructions the version of the judge's instructions
 * @param blocked why, in the judge's view, the agent could not do the task
 * @param feedback the judge's remarks on the rubric itself
 * @param shortened what was cut from the evidence to fit the judge
 * @param unread the files that the judge could not be shown
 * @param calls every request, repeated ones included
 * @param choice null unless it compares the attempt with another, and then it has no rulings
 */
@Stored("Judgment")
public record Judgment(
    int number,
    Digest seal,
    AgentAndModel judge,
    @Nullable Instant created,
    int instructions,
    List<Ruling> rulings,
    @Nullable Blocked blocked,
    @Nullable String feedback,
    List<String> shortened,
    List<String> unread,
    List<Call> calls,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Choice choice) {

  /** A judgment of the rubric. */
  public Judgment(
      int number,
      Digest seal,
      AgentAndModel judge,
      @Nullable Instant created,
      int instructions,
      List<Ruling> rulings,
      @Nullable Blocked blocked,
      @Nullable String feedback,
      List<String> shortened,
      List<String> unread,
      List<Call> calls) {
    this(
        number,
        seal,
        judge,
        created,
        instructions,
        rulings,
        blocked,
        feedback,
        shortened,
        unread,
        calls,
        null);
  }

  public Judgment {
    rulings = List.copyOf(rulings);
    shortened = List.copyOf(shortened);
    calls = List.copyOf(calls);
    unread = List.copyOf(unread);
  }

  /** This judgment of a pair, with what came of asking. */
  public Judgment choosing(Choice made, List<String> unreadFiles, List<Call> callsMade) {
    return new Judgment(
        number,
        seal,
        judge,
        created,
        instructions,
        rulings,
        blocked,
        feedback,
        shortened,
        unreadFiles,
        callsMade,
        made);
  }

  /** What kept the agent from the task. */
  public enum Blocked {
    LACKED_INPUTS,
    LACKED_TOOLS,
    ASKED_USER
  }

  /** The latest ruling on this very question. */
  public static Optional<Ruling> ruling(List<Judgment> judgments, Digest question) {
    return judgments.reversed().stream()
        .flatMap(judgment -> judgment.rulings.stream())
        .filter(ruling -> ruling.question().equals(question))
        .findFirst();
  }

  /**
   * The items that no judgment has settled, as they are worded now and for this judge.
   *
   * @param readableNow says of files that a judgment could not read whether any can be read now
   */
  public static List<RubricItem> open(
      List<Judgment> judgments,
      Criteria criteria,
      AgentAndModel judge,
      Predicate<List<String>> readableNow) {
    return criteria.rubric().stream()
        .filter(
            item ->
                ruling(judgments, Ruling.question(item, criteria.reference(), judge))
                    .filter(
                        ruling ->
                            ruling.hasVerdict()
                                || (ruling.restsOnUnread()
                                    && !readableNow.test(of(judgments, ruling).unread)))
                    .isEmpty())
        .toList();
  }

  /** The judgment that a ruling is part of. */
  public static Judgment of(List<Judgment> judgments, Ruling ruling) {
    return judgments.reversed().stream()
        .filter(judgment -> judgment.rulings.contains(ruling))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Whether its rulings may be guesses, since its judge was not asked which rest on unread files.
   */
  public boolean mayHaveGuessed() {
    return instructions < 4 && !unread.isEmpty();
  }
}
