package dev.assay.bench;

import dev.assay.compare.AttemptPair;
import dev.assay.judgment.Choice;
import dev.assay.stats.PairOutcome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * Gives each judge's right, wrong and tied shares in one order and in both, by the product's rule.
 * It takes a CSV file with the columns judge, gold, winner and winner_swapped. The last three name
 * output 1 or 2 whichever was shown first, as LLMBar does, and a blank is a reply without a choice.
 */
public final class PairwiseJudges {

  private static final List<String> COLUMNS = List.of("judge", "gold", "winner", "winner_swapped");

  private PairwiseJudges() {}

  /** The outcomes of one pair's two orders, with the better output as the candidate. */
  private record Pair(PairOutcome plain, PairOutcome swapped) {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 1 || !Files.isRegularFile(Path.of(arguments[0]))) {
      fail("Name a CSV file with the columns " + String.join(", ", COLUMNS) + ".");
    }
    Map<String, List<Pair>> byJudge = read(Path.of(arguments[0]));
    print(List.of("judge", "orders", "pairs", "right", "wrong", "tied", "no result", "flipped"));
    byJudge.forEach(
        (judge, pairs) -> {
          row(
              judge,
              "one",
              pairs,
              pairs.stream().flatMap(pair -> Stream.of(pair.plain, pair.swapped)).toList(),
              "");
          row(
              judge,
              "both",
              pairs,
              pairs.stream().map(pair -> pair.plain.and(pair.swapped)).toList(),
              share(
                  pairs.stream().filter(pair -> pair.plain.flips(pair.swapped)).count(),
                  pairs.size()));
        });
  }

  private static void row(
      String judge, String orders, List<Pair> pairs, List<PairOutcome> outcomes, String flipped) {
    var cells = new ArrayList<>(List.of(judge, orders, Integer.toString(pairs.size())));
    for (PairOutcome outcome :
        List.of(PairOutcome.WIN, PairOutcome.LOSS, PairOutcome.TIE, PairOutcome.NO_RESULT)) {
      cells.add(share(Collections.frequency(outcomes, outcome), outcomes.size()));
    }
    cells.add(flipped);
    print(cells);
  }

  private static void print(List<String> cells) {
    System.out.printf(Locale.ROOT, "%-14s %-6s %6s %7s %7s %7s %10s %8s%n", cells.toArray());
  }

  private static Map<String, List<Pair>> read(Path file) throws IOException {
    var byJudge = new LinkedHashMap<String, List<Pair>>();
    try (CSVParser rows =
        CSVParser.parse(
            file, StandardCharsets.UTF_8, CSVFormat.DEFAULT.builder().setHeader().get())) {
      for (CSVRecord row : rows) {
        List<String> cells =
            COLUMNS.stream().map(column -> row.isSet(column) ? row.get(column) : "?").toList();
        if (!String.join(",", cells.subList(1, 4)).matches("[12],[12]?,[12]?")) {
          fail(
              file
                  + ":"
                  + rows.getCurrentLineNumber()
                  + ": gold must be 1 or 2, and winner and winner_swapped that or blank");
        }
        byJudge
            .computeIfAbsent(cells.getFirst(), _ -> new ArrayList<>())
            .add(
                new Pair(
                    outcome(cells.get(2), cells.get(1), "1"),
                    outcome(cells.get(3), cells.get(1), "2")));
      }
    }
    return byJudge;
  }

  /** Turns an output's number back into the letter under which the judge saw it. */
  private static PairOutcome outcome(String chosen, String gold, String shownFirst) {
    Choice.Winner letter =
        chosen.isEmpty() ? null : chosen.equals(shownFirst) ? Choice.Winner.A : Choice.Winner.B;
    return AttemptPair.outcomeOf(letter, gold.equals(shownFirst));
  }

  private static String share(long count, int total) {
    return String.format(Locale.ROOT, "%.1f%%", 100.0 * count / total);
  }

  private static void fail(String message) {
    System.err.println(message);
    System.exit(2);
  }
}
