package dev.assay.render;

import dev.assay.render.Headline.Tone;
import dev.assay.report.OverviewRow;

/**
 * A finding in words.
 *
 * @param label what a row says
 * @param ofOne what follows the number 1 in a headline
 * @param ofMany what follows a larger number
 */
record FindingWords(String label, String ofOne, String ofMany, Tone tone) {
  static FindingWords of(OverviewRow.Finding finding) {
    return switch (finding) {
      case BROKE -> same("broke", Tone.BAD);
      case HURTS -> verb("hurts", "hurt", Tone.BAD);
      case SOME_ATTEMPTS_FAIL ->
          new FindingWords(
              "some attempts fail", "has failed attempts", "have failed attempts", Tone.BAD);
      case BROKEN -> state("broken", Tone.BAD);
      case NO_RESULT ->
          new FindingWords("no result", "has no result", "have no result", Tone.DOUBTFUL);
      case NOT_FOUND -> state("not found", Tone.DOUBTFUL);
      case FAILS_EITHER_WAY -> verb("fails either way", "fail either way", Tone.DOUBTFUL);
      case NOT_NEEDED ->
          new FindingWords(
              "the model does not need it", "is not needed", "are not needed", Tone.DOUBTFUL);
      case NOT_FULLY_GRADED -> state("not fully graded", Tone.PLAIN);
      case TOO_LITTLE_EVIDENCE ->
          new FindingWords(
              "too little evidence",
              "has too little evidence",
              "have too little evidence",
              Tone.PLAIN);
      case NO_CASES -> verb("has no cases", "have no cases", Tone.PLAIN);
      case NO_MEANINGFUL_DIFFERENCE ->
          new FindingWords(
              "no meaningful difference",
              "makes no meaningful difference",
              "make no meaningful difference",
              Tone.PLAIN);
      case IMPROVED -> same("improved", Tone.GOOD);
      case EARNS_ITS_PLACE -> verb("earns its place", "earn their place", Tone.GOOD);
      case ALL_ATTEMPTS_PASS -> new FindingWords("all attempts pass", "passes", "pass", Tone.GOOD);
      case REMOVED -> state("removed", Tone.PLAIN);
      case UNCHANGED -> state("unchanged", Tone.PLAIN);
      case IN_ANOTHER_SHARD ->
          new FindingWords(
              "in another shard", "is in another shard", "are in other shards", Tone.PLAIN);
    };
  }

  /** As in: 2 earn their place. */
  String counted(long count) {
    return count + " " + (count == 1 ? ofOne : ofMany);
  }

  private static FindingWords same(String label, Tone tone) {
    return verb(label, label, tone);
  }

  private static FindingWords verb(String label, String ofMany, Tone tone) {
    return new FindingWords(label, label, ofMany, tone);
  }

  private static FindingWords state(String label, Tone tone) {
    return new FindingWords(label, "is " + label, "are " + label, tone);
  }
}
