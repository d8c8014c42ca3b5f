package dev.assay.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.plan.CostEstimate.Purpose;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Models;
import dev.assay.suite.PriceList;
import dev.assay.suite.Task;
import dev.assay.suite.User;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CallPricerTest {
  private static final Models MODELS =
      new Models(
          List.of(),
          new PriceList(
              "test",
              Map.of(
                  "small",
                  new Models.Price(1, 5, 0.1, 1.25, null),
                  "large",
                  new Models.Price(
                      4,
                      20,
                      0.4,
                      5,
                      new Models.LongPrompts(30_000, new Models.Price(8, 30, 0.8, 10, null))))));

  private static AgentAndModel performer(String agent, String model) {
    return new AgentAndModel(Agent.named(agent).orElseThrow(), model);
  }

  private static CostEstimate price(AgentAndModel who, CallSize size, String... defaults) {
    return new CallPricer(MODELS, _ -> List.of(defaults)).attempt(who, Access.NONE, _ -> size);
  }

  @Test
  void aToolLoopSendsItsConversationAgainAndTheCacheDecidesTheEnds() {
    // Three requests, of 1,000, 2,000 and 3,000 tokens besides the overhead of 30 to 50.
    CostEstimate estimate =
        price(performer("openai", "small"), new CallSize(1, 900, 100, 2_000, 3, 500));

    assertThat(estimate.tokens()).isEqualTo(new Range(6_090 + 500, 6_150 + 500));
    assertThat(estimate.usd().low() * 1e6).isCloseTo(2_100 + 3_990 * 0.1 + 2_500, within(1e-6));
    assertThat(estimate.usd().high() * 1e6)
        .isCloseTo(3_050 * 1.25 + 3_100 * (0.125 + 0.09) + 2_500, within(1e-6));
  }

  @Test
  void severalDefaultModelsSpanTheirPrices() {
    var size = new CallSize(1, 0, 1_000, 0, 1, 100);
    assertThat(price(performer("gemini", null), size, "small", "large").usd())
        .isEqualTo(
            new Range(
                price(performer("gemini", "small"), size).usd().low(),
                price(performer("gemini", "large"), size).usd().high()));
    assertThat(price(performer("gemini", null), size, "small", "other").usd()).isNull();
  }

  @Test
  void anUnknownPartLeavesTheTotalUnknownAndTheRestKnown() {
    var size = new CallSize(1, 0, 1_000, 0, 1, 100);
    CostEstimate known = price(performer("claude", "small"), size);
    CostEstimate all =
        known
            .plus(price(performer("claude", "other"), size))
            .plus(price(performer("opencode", null), size))
            .plus(known);

    assertThat(all.usd()).isNull();
    assertThat(all.tokens()).isNotNull();
    assertThat(all.priced()).isEqualTo(known.times(2));
    assertThat(all.parts())
        .extracting(CostEstimate.Part::unknown)
        .containsExactly(null, CostEstimate.Unknown.NO_PRICE, CostEstimate.Unknown.NO_MODEL);
  }

  @Property(seed = "22", tries = 400)
  void theLowEndIsUnderTheHighAndNeitherFallsAsAnInputGrows(@ForAll long seed) {
    var random = new Random(seed);
    long[] sizes = random.doubles(6).mapToLong(x -> (long) Math.pow(300_000, x) - 1).toArray();
    int shape = random.nextInt();
    CostEstimate before = estimate(sizes, new Random(shape));
    sizes[random.nextInt(sizes.length)] += 1 + random.nextInt(50_000);
    CostEstimate after = estimate(sizes, new Random(shape));

    for (Purpose purpose : before.parts().stream().map(CostEstimate.Part::purpose).toList()) {
      for (List<Range> pair :
          List.of(
              List.of(before.only(purpose).usd(), after.only(purpose).usd()),
              List.of(before.only(purpose).tokens(), after.only(purpose).tokens()))) {
        Range small = pair.getFirst();
        assertThat(small.low()).as(Arrays.toString(sizes)).isPositive().isLessThan(small.high());
        assertThat(pair.getLast().low()).isGreaterThanOrEqualTo(small.low());
        assertThat(pair.getLast().high()).isGreaterThanOrEqualTo(small.high());
      }
    }
  }

  private static CostEstimate estimate(long[] sizes, Random shape) {
    List<String> turns = Collections.nCopies(shape.nextInt(3), "Go on.");
    var user = new User("Goal", List.of(), turns.size() + 1 + shape.nextInt(8));
    var task =
        new Task(
            "x".repeat((int) sizes[0]),
            new Task.Dialogue(turns, null, shape.nextBoolean() ? user : null),
            new Task.Limits(
                List.of(Access.values()).get(shape.nextInt(4)),
                Task.DEFAULT_TIMEOUT,
                shape.nextBoolean() ? null : 1 + shape.nextInt(9),
                shape.nextBoolean() ? List.of() : List.of("WebFetch"),
                List.of(),
                false),
            null,
            Map.of());
    var size =
        new AttemptSize(
            task,
            new AttemptSize.GuidanceBytes(sizes[1], sizes[2], sizes[3], shape.nextBoolean()),
            new AttemptSize.Files(1 + shape.nextInt(60), sizes[4]));
    AgentAndModel who =
        performer(
            shape.nextBoolean() ? "claude" : "openai", shape.nextBoolean() ? "small" : "large");
    var question = new AttemptSize.Question(sizes[5], 1 + shape.nextInt(5), 1 + shape.nextInt(2));
    var pricer = new CallPricer(MODELS, _ -> List.of());
    return pricer
        .attempt(who, task.access(), size::attempt)
        .plus(pricer.question(Purpose.JUDGING, who, end -> size.judgment(question, end)))
        .plus(pricer.question(Purpose.DRAFTS, who, end -> CallSize.draft(sizes[0], sizes[1], end)))
        .plus(
            task.user() == null
                ? CostEstimate.NOTHING
                : pricer.question(Purpose.USER, who, end -> size.user(user, 2_000, end)));
  }
}
