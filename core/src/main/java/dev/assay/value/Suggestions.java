package dev.assay.value;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Finds what a misspelt name was meant to be. */
public final class Suggestions {
  private Suggestions() {}

  /** Names the nearest choice, or else lists the choices. */
  public static String hint(String given, Collection<String> choices) {
    return nearest(given, choices)
        .map(near -> "Did you mean \"" + near + "\"?")
        .orElseGet(
            () ->
                choices.isEmpty()
                    ? "There are none to choose from."
                    : "Choose from: "
                        + (choices.size() <= 30 ? String.join(", ", choices) : Words.some(choices))
                        + ".");
  }

  public static Optional<String> nearest(String given, Collection<String> choices) {
    String typed = Words.head(given, 100).toLowerCase(Locale.ROOT).replace('_', '-');
    ToIntFunction<String> distance =
        choice ->
            distance(typed, Words.head(choice, 100).toLowerCase(Locale.ROOT).replace('_', '-'));
    int allowed = Math.min(3, typed.length() / 3);
    return choices.stream()
        .filter(choice -> distance.applyAsInt(choice) <= allowed)
        .min(Comparator.comparingInt(distance));
  }

  /** Edit distance in which swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int change = a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1;
        cost[i][j] =
            Math.min(Math.min(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + change);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
