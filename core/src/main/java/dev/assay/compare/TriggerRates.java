package dev.assay.compare;

import static java.util.stream.Collectors.toSet;

import dev.assay.plan.Plan;
import dev.assay.plan.QueryLevels;
import dev.assay.stats.Estimate;
import dev.assay.stats.Passes;
import dev.assay.stats.Rates;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether the agent picks each skill when it should, and only then. The rates and collisions come
 * from the planned attempts alone, since the others were chosen by their results.
 *
 * @param rates over the queries of all the skills
 * @param collisions the largest share first
 * @param failures the queries and rates that are shown to be wrong, in words
 */
public record TriggerRates(
    List<OfQuery> queries,
    Rates.Triggering rates,
    List<OfSkill> skills,
    List<Collision> collisions,
    List<String> failures) {

  /**
   * One query.
   *
   * @param expected the skills that claim it
   * @param unwanted the skills that it should not load
   * @param loaded the attempts that loaded an expected skill or, if there is none, an unwanted one
   * @param attempts those that show whether a skill was loaded, which no error does
   * @param rivals how often each other skill was loaded first
   * @param again the attempts that asked it again, which the other figures leave out
   */
  public record OfQuery(
      String id,
      String text,
      List<String> expected,
      List<String> unwanted,
      int loaded,
      int attempts,
      Map<String, Long> rivals,
      @Nullable Again again,
      Finding finding) {

    public boolean shouldTrigger() {
      return !expected.isEmpty();
    }

    public @Nullable Double rate() {
      return attempts == 0 ? null : (double) loaded / attempts;
    }
  }

  /**
   * One skill under test.
   *
   * @param claimed how many queries should load it
   * @param refused how many should not
   * @param passed false only if one of its rates is shown to be wrong; null if it has none
   */
  public record OfSkill(
      String name,
      int claimed,
      int refused,
      @Nullable Estimate recall,
      @Nullable Estimate falseTriggerRate,
      @Nullable Boolean passed) {}

  /** How often the skill was loaded when a doubtful query was asked again. */
  public record Again(int loaded, int attempts) {}

  /** Which side a query is on. It counts as triggering if at least half of its attempts do. */
  public enum Finding {
    RIGHT,
    /** It is on the wrong side, which may be chance. */
    DOUBTFUL,
    WRONG
  }

  public static TriggerRates of(Plan plan, Tally planned, Tally again) {
    boolean several = plan.choosesAmongSkills();
    double alpha = plan.analysis().alpha();
    QueryLevels levels = QueryLevels.of(plan);
    List<AskedQuery> asked = AskedQuery.all(plan, planned);
    List<AskedQuery> later = AskedQuery.all(plan, again);
    Set<String> askedAgain = again.byCase().keySet();
    // One skill's few attempts could never show it, so without more their majority decides. Among
    // hundreds of queries, some majority is wrong by chance.
    boolean majorityDecides = !several && !plan.reserve().confirms();
    var queries = new ArrayList<OfQuery>();
    var wrongQueries = new ArrayList<String>();
    for (int i = 0; i < asked.size(); i++) {
      AskedQuery whole = asked.get(i).plus(later.get(i));
      Finding finding =
          !whole.onWrongSide()
              ? Finding.RIGHT
              : majorityDecides || levels.showsWrong(whole.right())
                  ? Finding.WRONG
                  : Finding.DOUBTFUL;
      queries.add(
          query(asked.get(i), askedAgain.contains(whole.id()) ? later.get(i) : null, finding));
      if (finding == Finding.WRONG) {
        wrongQueries.add(Words.quote(whole.text()) + fault(whole, several));
      }
    }
    List<SkillQueries> skills =
        plan.cases().values().stream()
            .limit(1)
            .flatMap(first -> first.testedSkills().stream())
            .map(name -> SkillQueries.of(name, asked))
            .toList();
    Stream<String> wrongRates =
        skills.stream()
            .flatMap(
                skill ->
                    skill.failures(several ? skill.name() : "the skill", levels.rate()).stream());
    return new TriggerRates(
        queries,
        rates(asked, several, alpha),
        skills.stream().map(skill -> skill(skill, alpha, levels)).toList(),
        skills.stream()
            .flatMap(skill -> Collision.on(skill.name(), skill.claimed(), alpha))
            .sorted(Comparator.comparingDouble(collision -> -collision.rate().estimate()))
            .toList(),
        Stream.concat(wrongRates, wrongQueries.stream()).toList());
  }

  /**
   * The ids of the queries that are worth asking again. Among several skills that takes many
   * attempts, so it is only done where they could show the query to be wrong.
   */
  static Set<String> toAskAgain(Plan plan, Tally planned) {
    QueryLevels levels = QueryLevels.of(plan);
    boolean several = plan.choosesAmongSkills();
    int more = plan.confirmations();
    return AskedQuery.all(plan, planned).stream()
        .filter(query -> query.onWrongSide() && !levels.showsWrong(query.right()))
        .filter(
            query ->
                !several
                    || levels.showsWrong(
                        new Passes(query.right().passed(), query.attempts() + more)))
        .map(AskedQuery::id)
        .collect(toSet());
  }

  private static OfQuery query(AskedQuery query, @Nullable AskedQuery again, Finding finding) {
    return new OfQuery(
        query.id(),
        query.text(),
        query.expected(),
        query.unwanted(),
        query.loading(query.subjects()),
        query.attempts(),
        query.rivals(),
        again == null ? null : new Again(again.loading(again.subjects()), again.attempts()),
        finding);
  }

  private static OfSkill skill(SkillQueries skill, double alpha, QueryLevels levels) {
    Estimate recall = skill.recall(alpha);
    Estimate wrongly = skill.falseTriggerRate(alpha);
    return new OfSkill(
        skill.name(),
        skill.claimed().size(),
        skill.refused().size(),
        recall,
        wrongly,
        (recall == null && wrongly == null)
            ? null
            : skill.failures(skill.name(), levels.rate()).isEmpty());
  }

  private static String fault(AskedQuery query, boolean several) {
    boolean missed =
        query.shouldTrigger() && query.loading(query.expected()) * 2 < query.attempts();
    if (!several) {
      return missed ? " is missed" : " triggers wrongly";
    }
    if (!missed) {
      return " wrongly triggers "
          + Words.some(
              query.unwanted().stream().filter(name -> query.loading(List.of(name)) > 0).toList());
    }
    return " is missed by "
        + Words.some(query.expected())
        + (query.takers().isEmpty() ? "" : ", and goes to " + Words.some(query.takers().keySet()));
  }

  /** Precision is about one skill, so several have none. */
  private static Rates.Triggering rates(List<AskedQuery> asked, boolean several, double alpha) {
    Rates.Triggering rates =
        Rates.triggering(
            shares(asked, AskedQuery::expected), shares(asked, AskedQuery::unwanted), alpha);
    return several ? new Rates.Triggering(rates.recall(), rates.falseTriggerRate(), null) : rates;
  }

  /** For each query that names such skills, the share of its attempts that loaded one. */
  private static List<Double> shares(
      List<AskedQuery> asked, Function<AskedQuery, List<String>> skills) {
    return asked.stream()
        .filter(query -> query.attempts() > 0 && !skills.apply(query).isEmpty())
        .map(query -> (double) query.loading(skills.apply(query)) / query.attempts())
        .toList();
  }
}
