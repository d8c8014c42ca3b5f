package dev.assay.planning;

import static java.util.Objects.requireNonNull;

import dev.assay.judgment.JudgeEvidence;
import dev.assay.judgment.JudgeRequest;
import dev.assay.judgment.ModelRequest;
import dev.assay.judgment.PreferenceRequest;
import dev.assay.judgment.QuoteCheck;
import dev.assay.judgment.UserRequest;
import dev.assay.plan.AttemptSize;
import dev.assay.plan.CallPricer;
import dev.assay.plan.CostEstimate;
import dev.assay.plan.CostEstimate.Purpose;
import dev.assay.plan.Forecast;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.store.Blobs;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Criteria;
import dev.assay.suite.Delivery;
import dev.assay.suite.RubricItem;
import dev.assay.suite.User;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Estimates the cost of the work that a forecast counts, from the sizes of its stored inputs. */
public final class PlanEstimator {
  /** What an agent writes around a skill's name and description, such as its path. */
  private static final int LISTING_BYTES = 100;

  private static final JudgeRequest BLANK =
      new JudgeRequest(
          "",
          null,
          true,
          new JudgeEvidence(List.of(), true, List.of(), new QuoteCheck(List.of()), List.of()));

  private final Forecast forecast;
  private final Plan plan;
  private final Blobs blobs;
  private final CallPricer pricer;
  private final Map<Treatment, AttemptSize.GuidanceBytes> guidance = new HashMap<>();
  private final Map<Digest, AttemptSize.Files> trees = new HashMap<>();

  public PlanEstimator(Forecast forecast, Blobs blobs, CallPricer pricer) {
    this.forecast = forecast;
    this.blobs = blobs;
    this.pricer = pricer;
    plan = forecast.plan();
  }

  /** The bytes of Assay's own wording in each kind of request, worked out when first needed. */
  private static final class Wording {
    static final long RUBRIC = bytes(BLANK.render(List.of(), Map.of()));
    static final long PREFERENCE = bytes(new PreferenceRequest("", BLANK, BLANK).render(null));
    static final long USER =
        bytes(new UserRequest("", new User("", List.of(), 1), List.of(), false).render(null));

    private static long bytes(ModelRequest blank) {
      return AttemptSize.bytes(Stream.of(blank.text(), Objects.toString(blank.replySchema(), "")));
    }
  }

  /** The forecast with its estimates. */
  public Forecast estimated() throws IOException {
    CostEstimate lacking = CostEstimate.NOTHING;
    CostEstimate whole = CostEstimate.NOTHING;
    for (Forecast.Work work : forecast.work()) {
      PlannedCondition condition = plan.condition(work.condition());
      CostEstimate attempts = CostEstimate.NOTHING;
      CostEstimate rubrics = CostEstimate.NOTHING;
      CostEstimate orders = CostEstimate.NOTHING;
      int slots = 0;
      int withRubric = 0;
      for (Map.Entry<String, Slots> ofCase : slotsByCase(condition).entrySet()) {
        int all = ofCase.getValue().all;
        AttemptSize size = size(requireNonNull(plan.cases().get(ofCase.getKey())), condition);
        Criteria criteria = plan.grading().of(ofCase.getKey());
        CostEstimate attempt = attempt(size, condition.performer());
        lacking = lacking.plus(attempt.times(ofCase.getValue().lacking));
        attempts = attempts.plus(attempt.times(all));
        rubrics = rubrics.plus(rubric(size, criteria).times(all));
        orders = orders.plus(order(size, criteria, condition).times(all));
        slots += all;
        withRubric += criteria.rubric().isEmpty() ? 0 : all;
      }
      // Only the number of judgments that are lacking is known, so each is of the mean size.
      lacking =
          lacking
              .plus(
                  rubrics.times((double) (work.judge() - work.prefer()) / Math.max(1, withRubric)))
              .plus(orders.times((double) work.prefer() / Math.max(1, slots)));
      whole = whole.plus(attempts).plus(rubrics).plus(orders.times(2));
    }
    return forecast.estimated(lacking, whole.times(1.0 / Math.max(1, plan.slots().size())));
  }

  /** How many slots a case has under one condition, and how many of them lack an attempt. */
  private record Slots(int all, int lacking) {
    Slots plus(Slots other) {
      return new Slots(all + other.all, lacking + other.lacking);
    }
  }

  private Map<String, Slots> slotsByCase(PlannedCondition condition) {
    var counts = new LinkedHashMap<String, Slots>();
    for (Slot slot : plan.slots()) {
      if (slot.condition().equals(condition.name())) {
        counts.merge(slot.caseId(), new Slots(1, slot.reuse() == null ? 1 : 0), Slots::plus);
      }
    }
    return counts;
  }

  private CostEstimate attempt(AttemptSize size, AgentAndModel performer) {
    CostEstimate own = pricer.attempt(performer, size.task().access(), size::attempt);
    User user = size.task().user();
    AgentAndModel player = size.task().userAgent();
    return user == null || player == null
        ? own
        : own.plus(
            pricer.question(Purpose.USER, player, end -> size.user(user, Wording.USER, end)));
  }

  private CostEstimate rubric(AttemptSize size, Criteria criteria) {
    List<RubricItem> items = criteria.rubric();
    return items.isEmpty()
        ? CostEstimate.NOTHING
        : judgment(
            size, criteria, Wording.RUBRIC, items.stream().map(RubricItem::text).toList(), 1);
  }

  /** One order of one pair. */
  private CostEstimate order(AttemptSize size, Criteria criteria, PlannedCondition condition) {
    return plan.grading().prefer() == null || condition.baseline() == null
        ? CostEstimate.NOTHING
        : judgment(
            size, criteria, Wording.PREFERENCE, List.of(plan.grading().prefer().question()), 2);
  }

  private CostEstimate judgment(
      AttemptSize size, Criteria criteria, long wording, List<String> asked, int shown) {
    AgentAndModel judge = plan.grading().callableJudge();
    long bytes =
        AttemptSize.bytes(Stream.concat(asked.stream(), Stream.ofNullable(criteria.reference())));
    var question = new AttemptSize.Question(wording + bytes, asked.size(), shown);
    return judge == null
        ? CostEstimate.NOTHING
        : pricer.question(Purpose.JUDGING, judge, end -> size.judgment(question, end));
  }

  private AttemptSize size(PlannedCase planned, PlannedCondition condition) throws IOException {
    Treatment treatment = planned.treatment(condition.name());
    AttemptSize.GuidanceBytes bytes = guidance.get(treatment);
    if (bytes == null) {
      bytes = bytesOf(treatment);
      guidance.put(treatment, bytes);
    }
    return new AttemptSize(planned.task(), bytes, files(planned.fixture()));
  }

  private AttemptSize.GuidanceBytes bytesOf(Treatment treatment) throws IOException {
    long given =
        bytes(treatment.preamble())
            + bytes(treatment.system())
            + (treatment.instructionFile()
                ? bytes(requireNonNull(treatment.prompt()).digest())
                : 0);
    // An agent is taken to load one of the skills, and at worst the largest.
    long main = 0;
    long others = 0;
    for (Treatment.SkillSnapshot skill : treatment.installed()) {
      given +=
          LISTING_BYTES
              + AttemptSize.bytes(
                  Stream.of(skill.name(), Objects.toString(skill.description(), "")));
      long own =
          blobs.tree(skill.digest()).files().entrySet().stream()
              .filter(file -> file.getKey().equalsIgnoreCase("SKILL.md"))
              .mapToLong(file -> file.getValue().size())
              .sum();
      main = Math.max(main, own);
      others =
          Math.max(others, files(skill.digest()).bytes() - own + files(skill.shared()).bytes());
    }
    return new AttemptSize.GuidanceBytes(
        given, main, others, treatment.delivery() == Delivery.FORCED || treatment.invoked());
  }

  private long bytes(@Nullable Digest blob) throws IOException {
    return blob == null ? 0 : blobs.size(blob);
  }

  private AttemptSize.Files files(@Nullable Digest tree) throws IOException {
    if (tree == null) {
      return new AttemptSize.Files(0, 0);
    }
    AttemptSize.Files known = trees.get(tree);
    if (known == null) {
      Map<String, FileTree.Regular> all = blobs.tree(tree).files();
      known =
          new AttemptSize.Files(
              all.size(), all.values().stream().mapToLong(FileTree.Regular::size).sum());
      trees.put(tree, known);
    }
    return known;
  }
}
