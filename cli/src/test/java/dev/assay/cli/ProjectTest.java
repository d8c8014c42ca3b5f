package dev.assay.cli;

import dev.assay.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A test that uses Assay as a user would. */
abstract class ProjectTest {
  Project project;

  @BeforeEach
  void createProject() throws IOException {
    project = new Project(Files.createTempDirectory("project"));
  }

  @AfterEach
  void removeProject() throws IOException {
    Disk.remove(project.root.getParent());
  }

  /** How many times an agent has added a line to the file {@code calls}. */
  long calls() {
    return lines("calls");
  }

  long lines(String file) {
    return Files.exists(project.root.resolve(file))
        ? Project.read(project.root.resolve(file)).lines().count()
        : 0;
  }
}
