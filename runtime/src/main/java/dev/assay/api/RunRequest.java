package dev.assay.api;

import static java.util.Objects.requireNonNullElse;

import dev.assay.plan.Budget;
import dev.assay.plan.Plan;
import dev.assay.suite.Access;
import dev.assay.value.ProblemException;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to run. Each component is the option of {@code assay run} with the same name; null, false or
 * empty leaves the choice to the suite or the default.
 *
 * @param target a skill folder, a suite file, a folder that holds assay.yaml, or a prompt file
 */
public record RunRequest(
    Path target,
    @Nullable Path cases,
    List<String> ids,
    List<String> tags,
    List<String> conditions,
    List<String> agents,
    List<String> models,
    List<Path> skills,
    List<Path> with,
    @Nullable Path fixture,
    @Nullable String against,
    boolean diagnose,
    boolean untilDecided,
    boolean noConfirm,
    boolean failed,
    @Nullable String judge,
    @Nullable String judgeModel,
    boolean noJudge,
    @Nullable String prefer,
    @Nullable String onQuestion,
    @Nullable Integer repeats,
    @Nullable Integer parallel,
    @Nullable Duration timeout,
    @Nullable Long seed,
    @Nullable Double maxCost,
    @Nullable Integer maxAttempts,
    @Nullable String fresh,
    @Nullable Access access,
    Plan.@Nullable SandboxMode sandbox,
    boolean record,
    @Nullable Part shard,
    @Nullable Workers workers,
    @Nullable Queries queries) {
  public RunRequest {
    ids = List.copyOf(ids);
    tags = List.copyOf(tags);
    conditions = List.copyOf(conditions);
    agents = List.copyOf(agents);
    models = List.copyOf(models);
    skills = List.copyOf(skills);
    with = List.copyOf(with);

    Arguments.requirePositive("repeats", repeats);
    Arguments.requirePositive("parallel", parallel);
    Arguments.requirePositive("timeout", timeout == null ? null : timeout.toMillis());
    Arguments.requirePositive("maxCost", maxCost);
    Arguments.requirePositive("maxAttempts", maxAttempts);
  }

  public static Builder of(Path target) {
    return new Builder(target);
  }

  /** One of {@code count} shards, counted from 1. */
  public record Part(int index, int count) {
    public Part {
      if (index < 1 || index > count) {
        throw new ProblemException(
            "--shard cannot be " + Words.quote(index + "/" + count),
            "For the second of three, write 2/3.");
      }
    }
  }

  /**
   * The trigger queries to ask.
   *
   * @param file null for the suite's own, or a file such as evals/triggers.json
   * @param rivals skill folders, or folders of skills, to install beside those under test
   * @param maxTurns the model requests after which a query counts as not triggering
   */
  public record Queries(@Nullable Path file, List<Path> rivals, int maxTurns) {
    public Queries {
      rivals = List.copyOf(rivals);
      Arguments.requirePositive("maxTurns", maxTurns);
    }
  }

  /** The same options, for some cases of one suite among several. */
  RunRequest forSuite(Path suite, List<String> caseIds) {
    return new RunRequest(
        suite,
        cases,
        caseIds,
        List.of(),
        conditions,
        agents,
        models,
        skills,
        with,
        fixture,
        against,
        diagnose,
        untilDecided,
        noConfirm,
        failed,
        judge,
        judgeModel,
        noJudge,
        prefer,
        onQuestion,
        repeats,
        parallel,
        timeout,
        seed,
        maxCost,
        maxAttempts,
        fresh,
        access,
        sandbox,
        record,
        shard,
        workers,
        queries);
  }

  public Budget budget() {
    return new Budget(maxCost == null ? null : new Usd(maxCost), maxAttempts);
  }

  public Plan.SandboxMode sandboxMode() {
    return requireNonNullElse(sandbox, Plan.SandboxMode.AUTO);
  }

  /** Collects the components of a request. */
  public static final class Builder {
    private final Path target;
    private @Nullable Path cases;
    private List<String> ids = List.of();
    private List<String> tags = List.of();
    private List<String> conditions = List.of();
    private List<String> agents = List.of();
    private List<String> models = List.of();
    private List<Path> skills = List.of();
    private List<Path> with = List.of();
    private @Nullable Path fixture;
    private @Nullable String against;
    private boolean diagnose;
    private boolean untilDecided;
    private boolean noConfirm;
    private boolean failed;
    private @Nullable String judge;
    private @Nullable String judgeModel;
    private boolean noJudge;
    private @Nullable String prefer;
    private @Nullable String onQuestion;
    private @Nullable Integer repeats;
    private @Nullable Integer parallel;
    private @Nullable Duration timeout;
    private @Nullable Long seed;
    private @Nullable Double maxCost;
    private @Nullable Integer maxAttempts;
    private @Nullable String fresh;
    private @Nullable Access access;
    private Plan.@Nullable SandboxMode sandbox;
    private boolean record;
    private @Nullable Part shard;
    private @Nullable Workers workers;
    private @Nullable Queries queries;

    private Builder(Path target) {
      this.target = target;
    }

    /** The cases, for a target that is a prompt file or a skill. */
    public Builder cases(@Nullable Path value) {
      cases = value;
      return this;
    }

    /** Only the cases with these ids. */
    public Builder ids(List<String> value) {
      ids = value;
      return this;
    }

    /** Only the cases with one of these tags. */
    public Builder tags(List<String> value) {
      tags = value;
      return this;
    }

    /** The first is the baseline. */
    public Builder conditions(List<String> value) {
      conditions = value;
      return this;
    }

    /** Each of several gets its own baseline. */
    public Builder agents(List<String> value) {
      agents = value;
      return this;
    }

    public Builder models(List<String> value) {
      models = value;
      return this;
    }

    /** The skills to test, in place of the suite's. */
    public Builder skills(List<Path> value) {
      skills = value;
      return this;
    }

    /** Skill folders, or folders of skills, to install in every condition. */
    public Builder with(List<Path> value) {
      with = value;
      return this;
    }

    public Builder fixture(@Nullable Path value) {
      fixture = value;
      return this;
    }

    /** The git ref whose guidance is the baseline. */
    public Builder against(@Nullable String value) {
      against = value;
      return this;
    }

    public Builder diagnose(boolean value) {
      diagnose = value;
      return this;
    }

    public Builder untilDecided(boolean value) {
      untilDecided = value;
      return this;
    }

    /** Buys no fresh attempts to confirm a suspected regression or a doubtful query. */
    public Builder noConfirm(boolean value) {
      noConfirm = value;
      return this;
    }

    /** Only the cases that failed last time. */
    public Builder failed(boolean value) {
      failed = value;
      return this;
    }

    public Builder judge(@Nullable String value) {
      judge = value;
      return this;
    }

    public Builder judgeModel(@Nullable String value) {
      judgeModel = value;
      return this;
    }

    public Builder noJudge(boolean value) {
      noJudge = value;
      return this;
    }

    public Builder prefer(@Nullable String question) {
      prefer = question;
      return this;
    }

    public Builder onQuestion(@Nullable String value) {
      onQuestion = value;
      return this;
    }

    public Builder repeats(@Nullable Integer value) {
      repeats = value;
      return this;
    }

    public Builder parallel(@Nullable Integer value) {
      parallel = value;
      return this;
    }

    public Builder timeout(@Nullable Duration value) {
      timeout = value;
      return this;
    }

    public Builder seed(@Nullable Long value) {
      seed = value;
      return this;
    }

    /** In US dollars, judging included. */
    public Builder maxCost(@Nullable Double value) {
      maxCost = value;
      return this;
    }

    public Builder maxAttempts(@Nullable Integer value) {
      maxAttempts = value;
      return this;
    }

    /** The reason to reuse no earlier attempt. */
    public Builder fresh(@Nullable String value) {
      fresh = value;
      return this;
    }

    /** In place of each case's own. It gives no consent. */
    public Builder access(@Nullable Access value) {
      access = value;
      return this;
    }

    public Builder sandbox(Plan.@Nullable SandboxMode value) {
      sandbox = value;
      return this;
    }

    /** Adds the result to the suite's history. */
    public Builder record(boolean value) {
      record = value;
      return this;
    }

    /** Runs only one shard. */
    public Builder shard(@Nullable Part value) {
      shard = value;
      return this;
    }

    /** Has these workers make the attempts. */
    public Builder workers(@Nullable Workers value) {
      workers = value;
      return this;
    }

    /** Tests triggering, in place of the cases. */
    public Builder queries(@Nullable Queries value) {
      queries = value;
      return this;
    }

    public RunRequest build() {
      return new RunRequest(
          target,
          cases,
          ids,
          tags,
          conditions,
          agents,
          models,
          skills,
          with,
          fixture,
          against,
          diagnose,
          untilDecided,
          noConfirm,
          failed,
          judge,
          judgeModel,
          noJudge,
          prefer,
          onQuestion,
          repeats,
          parallel,
          timeout,
          seed,
          maxCost,
          maxAttempts,
          fresh,
          access,
          sandbox,
          record,
          shard,
          workers,
          queries);
    }
  }
}
