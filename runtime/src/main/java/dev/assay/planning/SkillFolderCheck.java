package dev.assay.planning;

import dev.assay.plan.Treatment;
import dev.assay.runner.Traits;
import dev.assay.store.Blobs;
import dev.assay.suite.Case;
import dev.assay.value.FileTree;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.List;

/** Finds what keeps a case's skills from being installed in an agent's folder of skills. */
record SkillFolderCheck(Case evalCase, FileTree fixture, Blobs blobs, Problems problems) {
  void check(Treatment treatment, Traits traits) throws IOException {
    String folder = traits.skillFolder();
    if (treatment.inWorkspace().isEmpty()) {
      return;
    }
    for (String path = folder; !path.isEmpty(); path = path.replaceFirst("/?[^/]+$", "")) {
      if (fixture.entries().get(path) instanceof FileTree.Regular) {
        problems.error(
            evalCase.position(),
            "skills go in " + folder + ", and this case's fixture has a file at " + path,
            "Rename the file, or give the agent another `skills-folder`.");
      }
    }
    if (!traits.clientFolder().isEmpty()) {
      return;
    }
    for (Treatment.SkillSnapshot skill : treatment.inWorkspace()) {
      List<String> outside =
          blobs.tree(skill.shared()).files().keySet().stream()
              .filter(path -> !traits.placeOfShared(path).startsWith(folder + "/"))
              .toList();
      if (!outside.isEmpty()) {
        problems.error(
            null,
            "the skill "
                + skill.name()
                + " reads files beside its folder of skills, which would land among the fixture's: "
                + Words.some(outside),
            "Give the agent a `skills-folder` that is one level deeper, such as .agents/skills.");
      }
    }
  }
}
