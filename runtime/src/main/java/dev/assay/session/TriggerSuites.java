package dev.assay.session;

import dev.assay.check.TraceRule;
import dev.assay.load.QueryReader;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Case;
import dev.assay.suite.Gate;
import dev.assay.suite.Guidance;
import dev.assay.suite.Query;
import dev.assay.suite.Scoring;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what a test of triggering needs. */
public final class TriggerSuites {
  static final int REPEATS = 3;

  private TriggerSuites() {}

  /**
   * The skill's suite, if it has one, with its queries and rivals and without its cases. The file
   * holds the queries; null has them looked for.
   */
  public static Suite read(
      ProcessContext context,
      Path target,
      @Nullable Path file,
      List<Path> rivals,
      Problems problems)
      throws IOException {
    var documents = context.documents(problems);
    var reader = ProcessContext.reader(documents);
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
            ? List.of(context.resolve(file))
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
    List<String> answers = files.stream().map(Path::toString).toList();
    Suite among =
        Neighbours.read(context, rivals)
            .addAsRivals(own.among(own.withSkills(), answers), problems);
    problems.stopOnError();
    Suite.Settings settings = own.settings();
    return new Suite(
        own.name(),
        own.file(),
        among.sources(),
        own.caseFiles(),
        new Guidance(null, List.of(skill)),
        among.withSkills(),
        own.system(),
        List.of(),
        new Suite.Settings(
            settings.agent(),
            settings.judge(),
            AgentChoice.OPEN,
            REPEATS,
            settings.parallel(),
            Scoring.SHARE,
            Gate.DEFAULT,
            settings.reuseFor(),
            settings.keyFiles()),
        List.of(),
        queries);
  }

  /** The suite's queries as cases, each of which ends after so many model requests. */
  public static List<Case> cases(Suite suite, int maxTurns) {
    List<String> names = suite.guidance().skills().stream().map(Skill::name).toList();
    return suite.triggers().stream()
        .map(query -> query.asCase(names, maxTurns, new TraceRule.SkillUsed(null, false)))
        .toList();
  }
}
