package dev.assay;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.assay.check.Grade;
import dev.assay.compare.Comparison;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.Tally;
import dev.assay.load.SuiteReader;
import dev.assay.plan.Plan;
import dev.assay.runner.OutputParser;
import dev.assay.runner.Runner;
import dev.assay.runs.RunRecords;
import dev.assay.suite.Case;
import dev.assay.suite.Check;
import dev.assay.suite.Criteria;
import dev.assay.suite.RubricItem;
import dev.assay.suite.Suite;
import dev.assay.testing.Outside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The dependency rules of docs/architecture.md. A new edge is a decision, and is made here. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          // ArchUnit's own option knows only Maven's default build folder.
          .withImportOption(
              location -> !location.contains("/test-classes/") && !location.contains("-tests.jar"))
          .importPackages("dev.assay");
  private static final String CORE = "value stats suite secret plan attempt check judgment compare";
  private static final String EFFECTS =
      "java\\.lang\\.Process.*|java\\.net\\.(?!URI).*|java\\.nio\\.channels\\..*Socket.*";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          value     | ''
          stats     | ''
          suite     | value
          secret    | value suite
          plan      | value stats suite secret
          attempt   | value suite plan
          check     | value suite secret plan attempt
          judgment  | value suite secret attempt
          compare   | core
          format    | core
          files     | core format
          load      | core
          process   | core
          masking   | secret
          document  | value secret attempt masking process
          store     | core format files masking document
          compat    | core load
          lint      | core load
          git       | core process files
          conversation | value secret attempt files process git
          workspace | core files masking document store process git
          simulator | core process
          probe     | core masking process sandbox workspace
          provider  | value suite attempt
          sandbox   | value process
          runner    | value suite secret attempt masking process provider sandbox simulator
          agents    | value suite runner
          judge     | value suite attempt judgment runner
          runs      | core format files masking document store workspace runner
          planning  | core files store workspace sandbox probe runner runs
          execution | core masking document store workspace sandbox simulator probe judge runner runs
          dispatch  | core format files store process runner runs execution
          report    | core
          render    | core format report
          session   | core files document load compat store process git workspace sandbox probe runner agents runs planning execution simulator provider
          api       | core format files load compat lint store git process workspace sandbox probe runner agents runs planning execution dispatch session report render
          authoring | core format files load process git conversation store masking workspace runner agents runs execution session report render api
          review    | core load process provider runner runs session report render api
          cli       | core format files process provider report render api authoring review
          """)
  void aPackageUsesOnlyWhatItMay(String name, String allowed) {
    Set<String> used =
        CLASSES.stream()
            .filter(type -> part(type).equals(name))
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .map(dependency -> part(dependency.getTargetClass()))
            .filter(part -> !part.isEmpty() && !part.equals(name))
            .collect(toSet());
    assertThat(CLASSES.containPackage("dev.assay." + name)).isTrue();
    assertThat(used).isSubsetOf(allowed.replace("core", CORE).split(" ", -1));
  }

  private static String part(JavaClass type) {
    String name = type.getBaseComponentType().getPackageName();
    return name.startsWith("dev.assay.") ? name.split("\\.", -1)[2] : "";
  }

  @Test
  void theCommandLineWorksOnlyThroughTheApi() {
    noClasses()
        .that()
        .resideInAPackage("dev.assay.cli")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.assay.store",
            "dev.assay.runs",
            "dev.assay.planning",
            "dev.assay.execution",
            "dev.assay.session",
            "dev.assay.load",
            "dev.assay.runner..")
        .check(CLASSES);
    // The training run needs a server to talk to, and only provider may open one.
    noClasses()
        .that()
        .resideInAPackage("dev.assay.cli")
        .and()
        .doNotHaveSimpleName("StartupTraining")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.assay.provider")
        .check(CLASSES);
  }

  @Test
  void theCommandLineStaysThin() throws IOException {
    try (Stream<Path> files = Files.list(Outside.HOME.resolve("cli/src/main/java/dev/assay/cli"))) {
      long lines = 0;
      for (Path file : files.toList()) {
        lines += Files.readAllLines(file).size();
      }
      assertThat(lines).as("lines in cli; logic belongs in the runtime").isLessThan(3_500);
    }
  }

  @Test
  void theFormatsOfARunTakeTheirFiguresFromItsReport() {
    noClasses()
        .that()
        .haveNameMatching(
            "dev\\.assay\\.render\\.(Summary|Headline|CaseTable|TriggerTable|Breakdowns|Markdown|Junit|Redaction|RunList)(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Plan.class, Tally.class, ScoredAttempt.class, Comparison.class)
        .check(CLASSES);
  }

  @Test
  void thereAreNoCycles() {
    slices().matching("dev.assay.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void coreHasNoEffects() {
    noClasses()
        .that()
        .resideInAnyPackage(
            Arrays.stream(CORE.split(" ", -1))
                .map(name -> "dev.assay." + name)
                .toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            EFFECTS
                + "|java\\.nio\\.file\\..*|java\\.io\\.File.*|java\\.time\\.Clock|java\\.lang\\.System")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(CLASSES);
  }

  @Test
  void onlyProcessStartsProcesses() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.assay.process")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(ProcessBuilder.class, Process.class)
        .check(CLASSES);
  }

  @Test
  void onlyProviderSimulatorAndReviewUseTheNetwork() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.assay.provider")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.net.http..")
        .check(CLASSES);
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.assay.provider", "dev.assay.simulator", "dev.assay.review")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.net..", "io.modelcontextprotocol..")
        .check(CLASSES);
  }

  @Test
  void onlyCliTouchesTheConsoleAndTheEnvironment() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.assay.cli")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("picocli..")
        .orShould()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .orShould()
        .callMethod(System.class, "getenv")
        .orShould()
        .callMethod(System.class, "getenv", String.class)
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .check(CLASSES);
  }

  @Test
  void runnersSeeNoCriteriaAndOnlyTheTableOfAgentsNamesThem() {
    noClasses()
        .that()
        .resideInAPackage("dev.assay.runner..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Case.class, Criteria.class, Check.class, RubricItem.class, Suite.class)
        .check(CLASSES);
    slices().matching("dev.assay.runner.(*)").should().notDependOnEachOther().check(CLASSES);
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.assay.agents", "dev.assay.runner.*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.assay.runner.*")
        .check(CLASSES);
  }

  @Test
  void theRecordsThatReplayUsesCanReachNoProcessOrSocket() {
    var reached = new HashSet<JavaClass>();
    var queue = new ArrayDeque<JavaClass>(CLASSES.get(OutputParser.class).getAllSubclasses());
    queue.addAll(List.of(CLASSES.get(RunRecords.class), CLASSES.get(SuiteReader.class)));
    while (!queue.isEmpty()) {
      JavaClass type = queue.remove();
      if (reached.add(type) && !part(type).isEmpty()) {
        type.getDirectDependenciesFromSelf()
            .forEach(dependency -> queue.add(dependency.getTargetClass()));
      }
    }
    assertThat(reached)
        .extracting(JavaClass::getName)
        .contains(Grade.class.getName())
        .noneMatch(name -> name.matches(EFFECTS) || name.equals(Runner.class.getName()));
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(CLASSES).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
  }
}
