package dev.assay.suite;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cases, and the conditions to run them under.
 *
 * @param file the absolute path of the suite file
 * @param sources every file that holds cases or criteria, none of which an agent may see
 * @param caseFiles those of them that the suite includes for their cases
 * @param withSkills other skills, installed in every condition
 * @param system the system prompt of every condition, if it is not what is tested
 * @param conditions empty for the default ones
 */
public record Suite(
    String name,
    String file,
    List<String> sources,
    List<String> caseFiles,
    Guidance guidance,
    List<Skill> withSkills,
    @Nullable Prompt system,
    List<Condition> conditions,
    Settings settings,
    List<Case> cases,
    List<Query> triggers) {
  public Suite {
    sources = List.copyOf(sources);
    caseFiles = List.copyOf(caseFiles);
    withSkills = List.copyOf(withSkills);
    conditions = List.copyOf(conditions);
    cases = List.copyOf(cases);
    triggers = List.copyOf(triggers);
  }

  /** The cases that take the suite's guidance, and name none of their own. */
  public List<Case> ownCases() {
    return cases.stream()
        .filter(c -> guidance.installs() ? !c.guidance().installs() : c.guidance().prompt() == null)
        .toList();
  }

  public Suite with(List<Condition> otherConditions, List<Case> otherCases) {
    return new Suite(
        name,
        file,
        sources,
        caseFiles,
        guidance,
        withSkills,
        system,
        otherConditions,
        settings,
        otherCases,
        triggers);
  }

  /** The guidance that the suite, its cases and its conditions name. */
  public Stream<Guidance> allGuidance() {
    return Stream.of(
            Stream.of(guidance),
            cases.stream().map(Case::guidance),
            conditions.stream().map(Condition::own))
        .flatMap(all -> all);
  }

  public List<Plugin> plugins() {
    return allGuidance().flatMap(one -> Stream.ofNullable(one.plugin())).distinct().toList();
  }

  public Suite with(Settings otherSettings) {
    return new Suite(
        name,
        file,
        sources,
        caseFiles,
        guidance,
        withSkills,
        system,
        conditions,
        otherSettings,
        cases,
        triggers);
  }

  /** The suite with these skills in every condition, and more files that no agent may see. */
  public Suite among(List<Skill> others, List<String> answers) {
    return new Suite(
        name,
        file,
        Stream.concat(sources.stream(), answers.stream()).distinct().toList(),
        caseFiles,
        guidance,
        others,
        system,
        conditions,
        settings,
        cases,
        triggers);
  }

  /**
   * How the suite is run and judged; null leaves a choice to the default.
   *
   * @param userAgent who plays the users of the cases
   * @param keyFiles patterns of the key files that agents are to get
   * @param prefer the question by which the judge compares paired attempts
   * @param inherited null if no folder's settings apply
   */
  public record Settings(
      AgentChoice agent,
      AgentChoice judge,
      AgentChoice userAgent,
      @Nullable Integer repeats,
      @Nullable Integer parallel,
      Scoring scoring,
      Gate gate,
      Duration reuseFor,
      List<String> keyFiles,
      @Nullable String prefer,
      @Nullable Inherited inherited) {

    /** Settings that are the suite's alone. */
    public Settings(
        AgentChoice agent,
        AgentChoice judge,
        AgentChoice userAgent,
        @Nullable Integer repeats,
        @Nullable Integer parallel,
        Scoring scoring,
        Gate gate,
        Duration reuseFor,
        List<String> keyFiles,
        @Nullable String prefer) {
      this(
          agent, judge, userAgent, repeats, parallel, scoring, gate, reuseFor, keyFiles, prefer,
          null);
    }

    /** Settings that ask for no preference. */
    public Settings(
        AgentChoice agent,
        AgentChoice judge,
        AgentChoice userAgent,
        @Nullable Integer repeats,
        @Nullable Integer parallel,
        Scoring scoring,
        Gate gate,
        Duration reuseFor,
        List<String> keyFiles) {
      this(agent, judge, userAgent, repeats, parallel, scoring, gate, reuseFor, keyFiles, null);
    }

    public static final Settings DEFAULT =
        new Settings(
            AgentChoice.OPEN,
            AgentChoice.OPEN,
            AgentChoice.OPEN,
            null,
            null,
            Scoring.SHARE,
            Gate.DEFAULT,
            Duration.ofHours(24),
            List.of());

    /** The settings for a run with so many conditions. */
    public Settings among(int conditions) {
      return conditions > 1 || inherited == null
          ? this
          : new Settings(
              agent,
              judge,
              userAgent,
              repeats,
              parallel,
              scoring,
              inherited.gateAlone,
              reuseFor,
              keyFiles,
              prefer,
              inherited);
    }
  }

  /**
   * What is left to know of the folders' settings, once the suite's are laid over them.
   *
   * @param agents all that they name, even if the suite names others, since they may hold secrets
   * @param gateAlone the gate of a run with one condition
   */
  public record Inherited(List<Agent> agents, Gate gateAlone) {
    public Inherited {
      agents = List.copyOf(agents);
    }
  }
}
