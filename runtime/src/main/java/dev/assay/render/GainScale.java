package dev.assay.render;

import dev.assay.report.OverviewRow;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * The one scale on which all of an overview's intervals are drawn, with zero in the middle.
 *
 * @param limit the difference at either end
 * @param half the characters on each side of zero, in a drawing made of text; an even number
 */
record GainScale(double limit, int half) {
  /** The fewest that leave room for the labels. */
  static final int NARROWEST = 8;

  /** The smallest round scale that holds every interval. */
  static GainScale of(List<OverviewRow> rows, int half) {
    double furthest =
        rows.stream()
            .flatMap(row -> Stream.ofNullable(row.gain()))
            .mapToDouble(gain -> Math.max(-gain.lower(), gain.upper()))
            .max()
            .orElse(1);
    return new GainScale(
        DoubleStream.of(0.2, 0.5).filter(limit -> furthest <= limit).findFirst().orElse(1), half);
  }

  /** The zero line alone. */
  String empty(char blank) {
    String side = String.valueOf(blank).repeat(half);
    return side + "│" + side;
  }

  /** The interval touches the zero line only if it holds zero, however it is rounded. */
  String draw(OverviewRow.Gain gain, char blank) {
    int from = Math.max(place(gain.lower()), gain.lower() > 0 ? half + 1 : 0);
    int to = Math.min(place(gain.upper()), gain.upper() < 0 ? half - 1 : 2 * half);
    if (gain.lower() > 0) {
      to = Math.max(from, to);
    } else {
      from = Math.min(from, to);
    }
    char[] cells = empty(blank).toCharArray();
    for (int at = from; at <= to; at++) {
      cells[at] = at == half ? '┼' : '─';
    }
    cells[Math.clamp(place(gain.estimate()), from, to)] = '●';
    return new String(cells);
  }

  String axis() {
    String quarter = "─".repeat(half / 2 - 1);
    return "└" + quarter + "┴" + quarter + "┼" + quarter + "┴" + quarter + "┘";
  }

  String labels(char blank) {
    String low = Figures.points(-limit, 0);
    String gap = String.valueOf(blank).repeat(half - low.length());
    return low + gap + "0" + gap + Figures.points(limit, 0);
  }

  private int place(double difference) {
    // Rounding the distance keeps a gain and a loss of one size equally far from zero.
    long distance = Math.min(half, Math.round(Math.abs(difference) / limit * half));
    return half + (int) (difference < 0 ? -distance : distance);
  }
}
