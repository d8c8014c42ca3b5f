package dev.assay.stats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.value.Json;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Compares the statistics with values from an independent implementation. */
class VectorsTest {

  @TestFactory
  Stream<DynamicTest> matchesTheReference() throws IOException {
    JsonNode all;
    try (InputStream in = getClass().getResourceAsStream("/vectors.json")) {
      all = Json.parse(new String(in.readAllBytes(), UTF_8));
    }
    List<JsonNode> vectors = all.path("vectors").valueStream().toList();
    assertThat(vectors).hasSize(137);
    return vectors.stream()
        .map(
            v ->
                DynamicTest.dynamicTest(
                    v.path("method").asText() + ": " + v.path("name").asText(),
                    () -> {
                      if (v.path("expectedError").asBoolean()) {
                        assertThatThrownBy(
                                () -> compute(v.path("method").asText(), v.path("input")))
                            .isInstanceOf(IllegalArgumentException.class);
                      } else {
                        assertClose(
                            Json.parse(
                                new ObjectMapper()
                                    .writeValueAsString(
                                        compute(v.path("method").asText(), v.path("input")))),
                            v.path("expected"));
                      }
                    }));
  }

  private static Object compute(String method, JsonNode in) {
    double alpha = in.path("alpha").asDouble(0.05);
    double margin = in.path("margin").asDouble(0.1);
    var given = new Interval(in.path("lower").asDouble(), in.path("upper").asDouble());
    List<CaseScores> cases = cases(in.path("cases"));
    Method by = in.path("sequential").asBoolean() ? Method.UNTIL_DECIDED : Method.FIXED;
    JsonNode counts = in.path("counts");
    double noise = in.path("noise").asDouble(Power.MOST_NOISE);
    return switch (method) {
      case "anytime" -> Method.UNTIL_DECIDED.theseCases(cases, alpha);
      case "run_until_decided" -> untilDecided(cases, in.path("goal").asText().equals("gate"));
      case "holm" -> Holm.adjusted(numbers(in.path("p")));
      case "fisher_drop" ->
          new Passes(in.path("candPasses").asInt(), in.path("candTotal").asInt())
              .pOfFallFrom(new Passes(in.path("basePasses").asInt(), in.path("baseTotal").asInt()));
      case "case_flags" ->
          CaseFlag.of(passes(counts, 0), passes(counts, 2), alpha).stream()
              .map(
                  flag ->
                      Map.of(
                          "p",
                          flag.p(),
                          "adjustedP",
                          flag.adjustedP(),
                          "flag",
                          Words.of(flag.flag())))
              .toList();
      case "pilot_noise" ->
          Power.noise(
              cases.stream()
                  .flatMap(c -> Stream.of(c.baseline(), c.candidate()))
                  .map(
                      side ->
                          side.stream().filter(ScoreRange::scored).map(ScoreRange::low).toList())
                  .toList());
      case "detectable" ->
          Power.detectable(in.path("cases").asInt(), in.path("repeats").asInt(), noise, alpha);
      case "repeats_needed" ->
          Power.repeatsNeeded(in.path("cases").asInt(), in.path("effect").asDouble(), noise, alpha);
      case "wilson" -> Rates.wilson(numbers(in.path("rates")), alpha);
      case "pass_at_k" -> Rates.anyPass(passes(counts, 0), in.path("k").asInt(), alpha);
      case "pass_all_k" -> Rates.allPass(passes(counts, 0), in.path("k").asInt(), alpha);
      case "trigger" ->
          Rates.triggering(numbers(in.path("should")), numbers(in.path("shouldNot")), alpha);
      case "kappa" ->
          new Agreement(
                  in.at("/table/0").asInt(),
                  in.at("/table/1").asInt(),
                  in.at("/table/2").asInt(),
                  in.at("/table/3").asInt())
              .kappa(alpha);
      case "normal_quantile" -> Intervals.normalQuantile(in.path("p").asDouble());
      case "t_quantile" -> Intervals.tQuantile(in.path("p").asDouble(), in.path("df").asInt());
      case "these_cases" -> by.theseCases(cases, alpha);
      case "similar_cases" -> by.similarCases(cases, alpha);
      case "verdict" -> describe(given, margin).without(List.of("lower", "upper"));
      case "gate" -> Words.of(given.safety(margin));
      case "compare" -> {
        Interval these = by.theseCases(cases, alpha);
        yield Map.of(
            "estimate",
            Intervals.estimate(cases),
            "theseCases",
            describe(these, margin).put("gate", Words.of(these.safety(margin))),
            "similarCases",
            describe(by.similarCases(cases, alpha), margin));
      }
      case "holm_comparisons" -> {
        List<List<CaseScores>> family =
            in.path("comparisons").valueStream().map(VectorsTest::cases).toList();
        List<Double> levels =
            by.levels(
                family.stream()
                    .<DoubleFunction<Interval>>map(one -> level -> by.theseCases(one, level))
                    .toList(),
                alpha,
                margin);
        yield IntStream.range(0, family.size())
            .mapToObj(
                i ->
                    describe(by.theseCases(family.get(i), levels.get(i)), margin)
                        .put("alpha", levels.get(i)))
            .toList();
      }
      default -> throw new AssertionError(method);
    };
  }

  private static Map<String, Object> untilDecided(List<CaseScores> cases, boolean gating) {
    int cap = cases.getFirst().baseline().size();
    for (int rounds = 1; ; rounds++) {
      int made = rounds;
      List<CaseScores> seen =
          cases.stream()
              .map(
                  c ->
                      new CaseScores(c.baseline().subList(0, made), c.candidate().subList(0, made)))
              .toList();
      Interval interval = Method.UNTIL_DECIDED.theseCases(seen, 0.05);
      Optional<Anytime.Stop> stop = Anytime.stop(seen, interval, cap, 0.1, gating);
      if (stop.isPresent()) {
        return Map.of(
            "rounds",
            made,
            "attempts",
            2 * made * cases.size(),
            "lower",
            interval.lower(),
            "upper",
            interval.upper(),
            "outcome",
            gating ? Words.of(interval.safety(0.1)) : Words.of(interval.effect(0.1)),
            "stop",
            Words.of(stop.get()));
      }
    }
  }

  private static List<Double> numbers(JsonNode list) {
    return list.valueStream().map(JsonNode::asDouble).toList();
  }

  private static List<Passes> passes(JsonNode counts, int at) {
    return counts
        .valueStream()
        .map(row -> new Passes(row.path(at).asInt(), row.path(at + 1).asInt()))
        .toList();
  }

  private static ObjectNode describe(Interval interval, double margin) {
    return Json.object()
        .put("lower", interval.lower())
        .put("upper", interval.upper())
        .put("verdict", Words.of(interval.effect(margin)))
        .put("withinMargin", interval.withinMargin(margin));
  }

  private static List<CaseScores> cases(JsonNode cases) {
    return cases
        .valueStream()
        .map(c -> new CaseScores(samples(c.path("baseline")), samples(c.path("candidate"))))
        .toList();
  }

  private static List<ScoreRange> samples(JsonNode scores) {
    return scores
        .valueStream()
        .map(score -> score.isNull() ? ScoreRange.GAP : ScoreRange.of(score.asDouble()))
        .toList();
  }

  private static void assertClose(JsonNode actual, JsonNode expected) {
    assertThat(
            actual.equals(
                (a, b) ->
                    a.isNumber() && b.isNumber()
                        ? (Math.abs(a.asDouble() - b.asDouble()) <= 1e-7 ? 0 : 1)
                        : (a.equals(b) ? 0 : 1),
                expected))
        .as("%s is close to %s", actual, expected)
        .isTrue();
  }
}
