package dev.assay.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.report.OverviewRow;
import dev.assay.stats.Estimate;
import dev.assay.value.RunId;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** The drawing of intervals, and its place in a terminal. */
class OverviewTableTest {
  private static OverviewRow row(String name, double lower, double estimate, double upper) {
    return new OverviewRow(
        name,
        name,
        new RunId("20260101-000000-000000"),
        null,
        OverviewRow.Finding.NOT_NEEDED,
        "skill",
        "task-only",
        new OverviewRow.Gain(estimate, lower, upper, 0.01, 0.1, false),
        null,
        new OverviewRow.Count(11, 12),
        new Estimate(1200, 1000, 1400),
        null,
        false,
        List.of(),
        List.of(),
        List.of());
  }

  @Property(tries = 500, seed = "1")
  void anIntervalTouchesTheZeroLineExactlyIfItHoldsZero(
      @ForAll @Size(3) List<@IntRange(min = -1000, max = 1000) Integer> thousandths,
      @ForAll @IntRange(min = 4, max = 10) int quarter) {
    double[] at = thousandths.stream().sorted().mapToDouble(one -> one / 1000.0).toArray();
    OverviewRow row = row("a", at[0], at[1], at[2]);
    GainScale scale = GainScale.of(List.of(row), 2 * quarter);
    String drawing = scale.draw(row.gain(), ' ');

    assertThat(List.of(drawing, scale.axis(), scale.labels(' ')))
        .allSatisfy(line -> assertThat(line).hasSize(4 * quarter + 1));
    assertThat(drawing).containsOnlyOnce("●");
    assertThat(drawing.contains("│")).isEqualTo(at[0] > 0 || at[2] < 0);
    double shown = (drawing.indexOf('●') - scale.half()) * scale.limit() / scale.half();
    assertThat(Math.abs(shown - at[1])).isLessThanOrEqualTo(scale.limit() / scale.half());
  }

  @Property(tries = 200, seed = "1")
  void noDrawingIsWrappedAndAllShareOneZeroLine(
      @ForAll @IntRange(min = 44, max = 200) int columns,
      @ForAll @IntRange(min = 1, max = 64) int length,
      @ForAll boolean colour) {
    List<OverviewRow> rows =
        List.of(
            row("n".repeat(length), -1, -0.9, -0.5),
            row("客服".repeat(1 + length / 8), 0.3, 0.6, 0.9),
            row("b", -0.4, 0.3, 0.9));
    String text = new OverviewTable(rows, new Style(colour, "", columns)).text();
    List<String> lines =
        Wrapping.of(text, columns).replaceAll("\u001b\\[[\\d;]*m", "").lines().toList();

    List<String> drawn = lines.stream().filter(line -> line.matches(".*[│┼].*")).toList();
    assertThat(drawn).allMatch(line -> Printable.width(line) <= columns);
    assertThat(drawn).filteredOn(line -> line.matches(".* to .*●.*")).hasSize(3);
    assertThat(drawn.stream().map(line -> Printable.width(line.split("[│┼]", -1)[0])).distinct())
        .hasSize(1);
    assertThat(lines).filteredOn(line -> line.contains("11/12  +1.2k (+1.0k to +1.4k)")).hasSize(3);
    assertThat(text).contains(rows.stream().map(OverviewRow::name).toList());
  }
}
