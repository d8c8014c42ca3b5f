package dev.assay.plan;

import dev.assay.stats.Method;
import dev.assay.suite.Access;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Fixture;
import dev.assay.suite.Guidance;
import dev.assay.suite.Plugin;
import dev.assay.suite.Prompt;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A suite with every option and default applied. It still points at the user's files; a {@link
 * Plan} has copies of them.
 *
 * @param userAgent who plays the users; null if no case has one
 */
public record Experiment(
    Suite suite,
    List<Case> cases,
    List<Arm> arms,
    @Nullable AgentAndModel judge,
    boolean judgeDeclined,
    @Nullable AgentAndModel userAgent,
    @Nullable Prefer prefer,
    Method method,
    boolean tuned,
    int repeats,
    int parallel) {
  public Experiment {
    cases = List.copyOf(cases);
    arms = List.copyOf(arms);
  }

  /**
   * A condition as the suite gives it, and as it will be run.
   *
   * @param past for a condition at a git ref, what each of today's guidances was then
   */
  public record Arm(Condition condition, PlannedCondition planned, Map<Guidance, Guidance> past) {
    public Guidance guidance(Case evalCase) {
      Guidance today = condition.guidance(evalCase.guidance());
      return past.isEmpty() ? today : past.getOrDefault(today, today);
    }
  }

  /** Every plugin that some attempt gets. */
  public List<Plugin> plugins() {
    return arms.stream().flatMap(arm -> plugins(arm).stream()).distinct().toList();
  }

  public List<Plugin> plugins(Arm arm) {
    return cases.stream()
        .flatMap(c -> Stream.ofNullable(arm.guidance(c).plugin()))
        .distinct()
        .toList();
  }

  /** Those, and the cases' own even where no condition gets them. */
  public List<Plugin> hiddenPlugins() {
    return Stream.concat(
            plugins().stream(),
            cases.stream().flatMap(c -> Stream.ofNullable(c.guidance().plugin())))
        .distinct()
        .toList();
  }

  /** Every skill that some attempt gets. */
  public List<Skill> skills() {
    return guidance().flatMap(given -> given.skills().stream()).distinct().toList();
  }

  /**
   * The skills that a case's own skills call, in any version, and that are not installed anyway.
   */
  public List<Skill> siblings(Case evalCase) {
    List<Skill> tested =
        Stream.concat(
                Stream.of(evalCase.guidance()), arms.stream().map(arm -> arm.guidance(evalCase)))
            .flatMap(given -> given.skills().stream())
            .toList();
    var taken = new HashSet<String>();
    Stream.concat(tested.stream(), suite.withSkills().stream())
        .forEach(skill -> taken.add(skill.name()));
    return tested.stream()
        .flatMap(skill -> skill.siblings().stream())
        .filter(sibling -> taken.add(sibling.name()))
        .sorted(Comparator.comparing(Skill::name))
        .toList();
  }

  /** The same for one arm. With --against, the baseline has them as they were. */
  public List<Skill> siblings(Case evalCase, Arm arm) {
    List<Skill> own = arm.guidance(evalCase).skills();
    List<Skill.Past> pasts = own.stream().flatMap(one -> Stream.ofNullable(one.past())).toList();
    var taken = new HashSet<String>();
    Stream.of(own, evalCase.guidance().skills(), suite.withSkills())
        .flatMap(List::stream)
        .forEach(skill -> taken.add(skill.name()));
    return Stream.concat(
            pasts.stream().flatMap(past -> past.siblingsThen().stream()),
            siblings(evalCase).stream()
                .filter(
                    today ->
                        pasts.stream()
                            .noneMatch(past -> past.changedSiblings().contains(today.name()))))
        .filter(sibling -> taken.add(sibling.name()))
        .sorted(Comparator.comparing(Skill::name))
        .toList();
  }

  /** Whether some case leaves its access to what the user allows. */
  public boolean usesAllowedAccess() {
    return cases.stream().anyMatch(c -> c.permissions().usesAllowedAccess());
  }

  /** This experiment, with those cases given the access that the user has chosen. */
  public Experiment granted(Access access) {
    return new Experiment(
        suite,
        cases.stream()
            .map(c -> c.permissions().usesAllowedAccess() ? c.granted(access) : c)
            .toList(),
        arms,
        judge,
        judgeDeclined,
        userAgent,
        prefer,
        method,
        tuned,
        repeats,
        parallel);
  }

  /** Every prompt that some attempt gets. */
  public List<Prompt> prompts() {
    return guidance().flatMap(given -> Stream.ofNullable(given.prompt())).distinct().toList();
  }

  /** The absolute paths of the files and folders that hold answers or guidance. */
  public List<String> hiddenPaths() {
    return Stream.of(
            suite.sources().stream(),
            skills().stream().map(Skill::folder),
            prompts().stream().map(Prompt::file),
            hiddenPlugins().stream().map(Plugin::folder),
            cases.stream().flatMap(c -> c.guidance().skills().stream()).map(Skill::folder),
            skills().stream()
                .flatMap(skill -> skill.shared().stream())
                .filter(Skill.SharedFile::guidance)
                .map(Skill.SharedFile::source),
            // Its later commits may hold the solution.
            cases.stream()
                .map(Case::fixture)
                .filter(fixture -> fixture.ref() != null)
                .flatMap(fixture -> Stream.ofNullable(fixture.folder()))
                .map(Fixture.Source::path))
        .flatMap(paths -> paths)
        .distinct()
        .toList();
  }

  /** The most that any selected case asks for. */
  public Access access() {
    return cases.stream()
        .map(c -> c.task().access())
        .max(Comparator.naturalOrder())
        .orElse(Access.NONE);
  }

  public List<AgentAndModel> performers() {
    return arms.stream().map(arm -> arm.planned.performer()).distinct().toList();
  }

  /** Whether a judge will be called at all. */
  public boolean judged() {
    return judge != null
        && (prefer != null || cases.stream().anyMatch(c -> !c.criteria().rubric().isEmpty()));
  }

  /** Whether a verdict is sure to be withheld, for want of criteria, without the user's asking. */
  public boolean measuresTooLittle() {
    boolean baselineHasSkill = arms.getFirst().condition().usesSkill();
    return cases.stream()
            .flatMapToDouble(
                c ->
                    c
                        .criteria()
                        .unrunShare(baselineHasSkill, judge != null || judgeDeclined)
                        .stream())
            .average()
            .orElse(0)
        > 0.5 + 1e-9;
  }

  private Stream<Guidance> guidance() {
    return cases.stream().flatMap(c -> arms.stream().map(arm -> arm.guidance(c)));
  }
}
