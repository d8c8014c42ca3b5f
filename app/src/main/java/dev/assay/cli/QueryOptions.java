package dev.assay.cli;

import dev.assay.load.Documents;
import dev.assay.load.QueryReader;
import dev.assay.load.SuiteReader;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Overrides;
import dev.assay.suite.Gate;
import dev.assay.suite.Guidance;
import dev.assay.suite.Query;
import dev.assay.suite.Scoring;
import dev.assay.suite.Selection;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which trigger queries are asked, and among which other skills. */
final class QueryOptions {
  @Option(
      names = "--queries",
      paramLabel = "FILE",
      order = 1,
      description =
          "The queries. Default: the suite's `triggers`, or a file such as evals/triggers.json.")
  @Nullable Path file;

  @Option(
      names = "--with",
      paramLabel = "DIR",
      order = 2,
      description = "A rival skill to install beside it.")
  List<Path> rivals = new ArrayList<>();

  @Option(
      names = "--max-turns",
      paramLabel = "N",
      order = 24,
      description = "Model requests before a query counts as not triggering. Default: 6.")
  Integer maxTurns = 6;

  /** The skill's suite, if it has one, with its queries and rivals and without its cases. */
  Suite suite(Path target, Surroundings around, Problems problems) throws IOException {
    var documents = new Documents(around.workingFolder(), problems);
    var reader = new SuiteReader(documents, Wiring.formats());
    Suite own = reader.readSettings(target);
    if (own.guidance().skills().size() != 1) {
      problems.error(
          null,
          "triggers tests one skill, and this suite names " + own.guidance().skills().size(),
          "Name the skill's folder.");
    }
    problems.stopOnError();
    Skill skill = own.guidance().skills().getFirst();
    if (skill.userOnly()) {
      problems.error(
          skill.positionOf("disable-model-invocation"),
          "only the user may invoke this skill, so no query can trigger it",
          null);
    }
    List<Path> files =
        file != null
            ? List.of(around.resolve(file))
            : own.triggers().isEmpty() ? QueryReader.filesOf(Path.of(skill.folder())) : List.of();
    if (files.size() > 1 || (files.isEmpty() && own.triggers().isEmpty())) {
      problems.error(
          null,
          files.isEmpty()
              ? "there are no trigger queries for " + skill.name()
              : "several files may hold the queries: "
                  + Words.some(files.stream().map(documents::name).toList()),
          "Name a file with --queries, or write `triggers:` in the suite; docs/triggers.md shows"
              + " how.");
    }
    List<Query> queries =
        files.size() == 1
            ? documents.open(files.getFirst()).map(QueryReader::ofFile).orElse(List.of())
            : own.triggers();
    List<Skill> others =
        Stream.concat(
                own.withSkills().stream(),
                rivals.stream().flatMap(folder -> reader.skill(folder).stream()))
            .distinct()
            .toList();
    problems.stopOnError();
    Suite.Settings settings = own.settings();
    return new Suite(
        own.name(),
        own.file(),
        Stream.concat(own.sources().stream(), files.stream().map(Path::toString)).toList(),
        own.caseFiles(),
        new Guidance(null, List.of(skill)),
        others,
        own.system(),
        List.of(),
        new Suite.Settings(
            settings.agent(),
            settings.judge(),
            3,
            settings.parallel(),
            Scoring.SHARE,
            Gate.DEFAULT,
            settings.reuseFor(),
            settings.keyFiles()),
        List.of(),
        queries);
  }

  Launcher.Request request(
      Suite suite,
      List<Query> queries,
      AttemptOptions attempts,
      Surroundings around,
      Problems problems) {
    if (attempts.agents.size() > 1 || attempts.models.size() > 1) {
      problems.error(null, "triggers tests one agent and model at a time", null);
    }
    if (attempts.budget.maxCost != null) {
      problems.error(
          null,
          "an agent that is stopped early may not report its cost, so --max-cost cannot be kept",
          "Use --max-attempts.");
    }
    List<String> names = suite.guidance().skills().stream().map(Skill::name).toList();
    return new Launcher.Request(
        suite.with(
            List.of(), queries.stream().map(query -> query.asCase(names, maxTurns)).toList()),
        Selection.ALL,
        attempts.overrides(
            around,
            new JudgeOverrides(null, null, true),
            List.of("skill"),
            List.of(),
            null,
            Overrides.Design.PLAIN),
        false,
        null);
  }
}
