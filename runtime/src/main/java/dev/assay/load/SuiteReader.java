package dev.assay.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Delivery;
import dev.assay.suite.Guidance;
import dev.assay.suite.Plugin;
import dev.assay.suite.Prompt;
import dev.assay.suite.Query;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a suite, or a case file as if it were a suite with nothing else in it. */
public final class SuiteReader {
  private static final List<String> KEYS = SuiteKeys.SUITE.keyNames();

  private final Documents documents;
  private final List<CaseFormat> formats;
  private final GuidanceReader guidance;
  private final List<String> caseFiles = new ArrayList<>();
  private boolean inherits = true;
  private @Nullable Path settingsFolder;

  public SuiteReader(Documents documents, List<CaseFormat> formats) {
    this.documents = documents;
    this.formats = List.copyOf(formats);
    guidance = new GuidanceReader(documents);
  }

  /** Leaves out the folders' settings, for a suite that Assay has written for itself. */
  public SuiteReader alone() {
    inherits = false;
    return this;
  }

  /** Takes the settings of this folder for cases that have none where they are. */
  public SuiteReader orSettingsOf(Path folder) {
    settingsFolder = folder;
    return this;
  }

  /** Reads a skill that the command line names. */
  public Optional<Skill> skill(Path folder) {
    return guidance.skill(documents.resolve(folder), null);
  }

  /**
   * Reads as much as it can, and leaves the rest in the documents' problems.
   *
   * @throws ProblemException if not even one case can be read
   */
  public Suite read(Path target) {
    Path path = documents.resolve(target);
    Path folder = path.endsWith(SuiteOfSkills.FILE) ? requireNonNull(path.getParent()) : path;
    if (Targets.isWholePlugin(folder)
        && (!folder.equals(path) || Targets.anySuite(folder).isEmpty())) {
      return new SuiteOfSkills(plugin(folder), documents).read(file -> read(file, true, null));
    }
    return read(Targets.suiteFile(path, documents), true, null);
  }

  private Plugin plugin(Path folder) {
    return guidance
        .plugin(folder, null)
        .orElseThrow(() -> new ProblemException(documents.problems().all()));
  }

  /**
   * Reads the cases of one file as the tests of a prompt file or a skill, in place of their own.
   */
  public Suite read(Path target, Path cases) {
    Path path = documents.resolve(target);
    Guidance tested =
        Targets.isWholePlugin(path)
            ? Guidance.of(plugin(path))
            : Files.isDirectory(path)
                    || String.valueOf(path.getFileName()).equalsIgnoreCase("SKILL.md")
                ? new Guidance(null, guidance.skill(path, null).stream().toList())
                : new Guidance(guidance.prompt(path).orElse(null), List.of());
    if (tested.equals(Guidance.NONE)) {
      throw new ProblemException(documents.problems().all());
    }
    orSettingsOf(Files.isDirectory(path) ? path : requireNonNull(path.getParent()));
    return read(Targets.suiteFile(documents.resolve(cases), documents), true, tested);
  }

  /** Reads a target that needs no cases, such as a skill that has none yet. */
  public Suite readSettings(Path target) {
    Path path = documents.resolve(target);
    Path folder =
        String.valueOf(path.getFileName()).equalsIgnoreCase("SKILL.md")
            ? requireNonNull(path.getParent())
            : path;
    Path holder =
        SettingsFiles.isNamedSo(path) && Files.exists(path)
            ? requireNonNull(path.getParent())
            : path;
    if ((!holder.equals(path) || Discovery.isFolderOfSuites(path))
        && !new SettingsFiles(documents).above(holder).isEmpty()) {
      return withoutCases(
          documents.name(holder), holder.resolve(SettingsFiles.NAME), Guidance.NONE, holder);
    }
    Optional<Path> skillFile = GuidanceReader.skillFile(folder);
    if (skillFile.isEmpty()
        || Targets.ownSuite(folder)
            .filter(file -> String.valueOf(file.getFileName()).startsWith("assay."))
            .isPresent()) {
      return read(Targets.suiteFile(path, documents), false, null);
    }
    Skill skill =
        guidance
            .skill(folder, null)
            .orElseThrow(() -> new ProblemException(documents.problems().all()));
    Path evals = folder.resolve("evals");
    return withoutCases(
        skill.name(),
        skillFile.get(),
        new Guidance(null, List.of(skill)),
        Files.isDirectory(evals) ? evals : folder);
  }

  /**
   * Reads only the settings that apply in a folder, for guidance that has no suite.
   *
   * @param file stands in for the suite's, and need not exist
   */
  public Suite withoutCases(String name, Path file, Guidance tested, Path folder) {
    var empty = new Node.Mapping(Map.of(), Position.of(documents.name(file)));
    Suite.Settings settings =
        settings(new Value(empty, "the file", file, documents), List.of(), folder);
    return new Suite(
        name,
        file.toString(),
        documents.opened().stream().map(Path::toString).toList(),
        List.of(),
        tested,
        List.of(),
        null,
        List.of(),
        settings,
        List.of(),
        List.of());
  }

  /** Reads a suite, with the guidance that the command line names, if it names any. */
  private Suite read(Path file, boolean needsCases, @Nullable Guidance tested) {
    Problems problems = documents.problems();
    if (SettingsFiles.isNamedSo(file)) {
      throw new ProblemException(
          documents.name(file) + " holds a folder's settings, and no cases",
          "Name the folder, or a skill or suite in it.");
    }
    Value root = documents.open(file).orElseThrow(() -> new ProblemException(problems.all()));
    Optional<List<CaseFormat.Draft>> foreign =
        String.valueOf(file.getFileName()).matches("(.*\\.)?assay\\.\\w+")
            ? Optional.empty()
            : Files.isDirectory(file) && Discovery.caseFolders(file).isEmpty()
                ? Optional.of(draftsIn(file))
                : foreign(root, root.get(""));
    boolean isSuite = foreign.isEmpty() && !root.isList() && !root.get("task").present();
    Value suite =
        isSuite ? root : root.with(new Node.Mapping(Map.of(), root.position()), root.name());
    if (suite.mapping("the suite", KEYS) && isSuite && needsCases) {
      suite.required(
          "cases",
          "the suite",
          "Add `cases:` with at least one `- task: …`."
              + (SettingsFiles.holdsOnlySettings(suite) ? " " + SettingsFiles.RENAME : ""));
    }
    List<Case> cases =
        cases(
            isSuite ? drafts(suite.get("cases")) : foreign.orElseGet(() -> drafts(root)),
            suite.get("defaults"));
    List<Condition> conditions = ConditionReader.read(suite.get("conditions"), guidance);
    Guidance all =
        tested != null
            ? tested
            : impliedPlugin(suite, root, cases, conditions)
                .orElseGet(() -> guidanceOf(suite, root, foreign.isPresent()));
    Prompt system =
        suite
            .get("system")
            .existingFile()
            .flatMap(guidance::prompt)
            .map(prompt -> prompt.delivered(Delivery.SYSTEM))
            .orElse(null);
    if (system != null && isTested(system, all, cases, conditions)) {
      all = new Guidance(system, all.skills(), all.plugin());
      system = null;
    }
    String name =
        suite
            .get("name")
            .text()
            .orElse(
                all.plugin() != null
                    ? all.plugin().name()
                    : all.skills().size() == 1
                        ? all.skills().getFirst().name()
                        : nameOf(
                            tested != null
                                ? Path.of(requireNonNull(tested.prompt()).file())
                                : file));
    Suite.Settings settings =
        settings(suite, cases, Files.isDirectory(file) ? file : suite.folder());
    List<Skill> withSkills = guidance.skills(suite.get("with-skills"));
    List<Query> triggers = QueryReader.read(suite.get("triggers"));
    if (cases.isEmpty() && needsCases) {
      if (!problems.hasErrors()) {
        root.error("there are no cases in this file", "Add at least one.");
      }
      throw new ProblemException(problems.all());
    }
    return new Suite(
        name,
        file.toString(),
        documents.opened().stream().map(Path::toString).toList(),
        caseFiles,
        all,
        withSkills,
        system,
        conditions,
        settings,
        cases,
        triggers);
  }

  /** The plugin that a suite's file is in, unless the suite names other guidance. */
  private Optional<Guidance> impliedPlugin(
      Value suite, Value root, List<Case> cases, List<Condition> conditions) {
    Path owner = Targets.ownerOf(root.file());
    boolean namesOther =
        Stream.of("plugin", "prompt", "system").anyMatch(key -> suite.get(key).present())
            || root.get("skill").present()
            || (root.get("skill_name").node() instanceof Node.Scalar name
                && name.kind() == Node.Kind.TEXT
                && !Targets.skillsOf(root.file(), name.text()).isEmpty())
            || (!cases.isEmpty()
                && cases.stream().noneMatch(c -> c.guidance().equals(Guidance.NONE)))
            || (!conditions.isEmpty()
                && conditions.stream().noneMatch(c -> c.usesSkill() && !c.own().installs()));
    return Targets.isWholePlugin(owner) && !namesOther
        ? guidance.plugin(owner, null).map(Guidance::of)
        : Optional.empty();
  }

  /** What a suite names, or else the skills that its file belongs to. */
  private Guidance guidanceOf(Value suite, Value root, boolean foreign) {
    String skillName =
        foreign
                && root.get("skill_name").orElse(root.get("skill")).node()
                    instanceof Node.Scalar scalar
                && !scalar.text().isEmpty()
            ? scalar.text()
            : null;
    List<Skill> implied =
        suite.get("skill").present() || suite.get("plugin").present()
            ? List.of()
            : Targets.skillsOf(root.file(), skillName).stream()
                .flatMap(folder -> guidance.skill(folder, null).stream())
                .toList();
    if (skillName != null && implied.isEmpty()) {
      root.warn(
          "the skill " + Words.quote(skillName) + " that these cases are for is not nearby",
          "Name its folder with --skill.");
    }
    return guidance
        .guidance(suite.get("prompt"), suite.get("skill"), suite.get("plugin"))
        .orElse(new Guidance(null, implied));
  }

  /** A system prompt is what a suite tests if nothing else is. Otherwise every condition has it. */
  private static boolean isTested(
      Prompt system, Guidance others, List<Case> cases, List<Condition> conditions) {
    if (others.prompt() != null) {
      return others.prompt().file().equals(system.file());
    }
    return conditions.isEmpty()
        ? !others.installs() && cases.stream().allMatch(c -> c.guidance().equals(Guidance.NONE))
        : conditions.stream()
                .anyMatch(condition -> condition.usesPrompt() && condition.own().prompt() == null)
            && cases.stream().allMatch(c -> c.guidance().prompt() == null);
  }

  /** The cases of several files. Each may count its own from 1, so such ids get the file's name. */
  private List<CaseFormat.Draft> draftsIn(Path folder) {
    return Discovery.caseFiles(folder).stream()
        .flatMap(file -> documents.open(file).stream())
        .flatMap(
            file ->
                caseFile(file, file.get("")).stream()
                    .map(draft -> numberedIn(nameOf(file.file()), draft)))
        .toList();
  }

  private static CaseFormat.Draft numberedIn(String file, CaseFormat.Draft draft) {
    if (!(draft.fields().node() instanceof Node.Mapping mapping)
        || !(draft.fields().get("id").node() instanceof Node.Scalar id)
        || !id.text().matches("\\d+")) {
      return draft;
    }
    var fields = new LinkedHashMap<>(mapping.fields());
    fields.put(
        "id",
        new Node.Field(
            id.position(), new Node.Scalar(file + "-" + id.text(), Node.Kind.TEXT, id.position())));
    return draft.withFields(
        draft.fields().with(new Node.Mapping(fields, mapping.position()), draft.fields().name()));
  }

  private Optional<List<CaseFormat.Draft>> foreign(Value root, Value keys) {
    return formats.stream().flatMap(format -> format.read(root, keys).stream()).findFirst();
  }

  private List<CaseFormat.Draft> drafts(Value list) {
    var drafts = new ArrayList<CaseFormat.Draft>();
    for (Value item : list.items()) {
      if (item.node() instanceof Node.Scalar || item.get("from").present()) {
        Value from =
            item.isMapping() && item.mapping("a file of cases", SuiteKeys.CASE_FILE.keyNames())
                ? item.get("from")
                : item;
        from.words().stream()
            .flatMap(
                pattern ->
                    Targets.matching(
                        from,
                        pattern,
                        path -> Files.isRegularFile(path) || !Discovery.caseFolders(path).isEmpty(),
                        "no case file")
                        .stream())
            .filter(file -> !SettingsFiles.isNamedSo(file))
            .flatMap(file -> documents.open(file).stream())
            .forEach(file -> drafts.addAll(caseFile(file, item.get("keys"))));
      } else {
        drafts.add(CaseFormat.Draft.of(item));
      }
    }
    return drafts;
  }

  private List<CaseFormat.Draft> caseFile(Value root, Value keys) {
    caseFiles.add(root.file().toString());
    return foreign(root, keys)
        .orElseGet(
            () -> {
              boolean wrapped =
                  root.get("cases").present() && root.mapping("a case file", List.of("cases"));
              return (wrapped ? root.get("cases") : root)
                  .items().stream().map(CaseFormat.Draft::of).toList();
            });
  }

  private List<Case> cases(List<CaseFormat.Draft> drafts, Value defaults) {
    defaults.mapping(
        "defaults", SuiteKeys.CASE.keyNames().stream().filter(key -> !key.equals("id")).toList());
    var byId = new LinkedHashMap<String, Case>();
    for (CaseFormat.Draft draft : drafts) {
      new CaseReader(draft, defaults, guidance)
          .read()
          .ifPresent(
              read -> {
                Case first = byId.putIfAbsent(read.id(), read);
                if (first != null) {
                  draft
                      .fields()
                      .error(
                          draft.fields().get("id").present()
                              ? "two cases have the id " + Words.quote(read.id())
                              : "two cases have the same task, and no id",
                          "The other is at " + first.position() + ". Give each its own id.");
                }
              });
    }
    return List.copyOf(byId.values());
  }

  /** Reads the suite's own settings, over those that apply in a folder. */
  private Suite.Settings settings(Value suite, List<Case> cases, Path folder) {
    var finder = new SettingsFiles(documents);
    List<Path> files = inherits ? finder.above(folder) : List.of();
    if (files.isEmpty() && settingsFolder != null) {
      files = finder.above(settingsFolder);
    }
    return new SettingsReader(documents, suite.folder(), files).read(suite, cases);
  }

  private static String nameOf(Path file) {
    String stem = String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "");
    Path named =
        stem.equals("assay") || stem.equals("evals")
            ? requireNonNull(file.getParent())
            : Path.of(stem);
    return String.valueOf(
        (named.endsWith("evals") ? requireNonNullElse(named.getParent(), named) : named)
            .getFileName());
  }
}
