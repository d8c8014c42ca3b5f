package dev.assay.attempt;

import dev.assay.value.FileTree;
import dev.assay.value.Picture;
import java.util.Map;
import java.util.stream.Stream;

/** All that was recorded of one attempt. Checks and the judge read nothing else. */
public interface Evidence {
  Attempt attempt();

  Transcript transcript();

  /** A file of the final workspace. */
  Content file(String path);

  /** The starting workspace, without any guidance. */
  FileTree fixture();

  /** What the final workspace holds in new caches, in a changed repository and in empty folders. */
  FileTree extraFiles();

  /** A file of the starting workspace. */
  Content original(String path);

  SimulatorLog simulatorLog();

  /** The texts that the agent was given: its input, the skills and the fixture. */
  Stream<String> inputs();

  /** The text of each SKILL.md that Assay installed, by the name of the skill. */
  Map<String, String> installedSkills();

  /** What stands at a path. */
  sealed interface Content {}

  /** A file that can be read. */
  record Text(String text) implements Content {}

  /** A PDF or Office file, as the text that was read from it. */
  record Document(String text) implements Content {}

  /** A picture file. */
  record Image(Picture picture) implements Content {}

  /** A document or picture that could not be read. */
  record Unreadable(String reason) implements Content {}

  /** Any other file that is not UTF-8 text. */
  record Binary(long size) implements Content {}

  /** No regular file stands there. */
  record Missing() implements Content {}

  /** Something may stand there, but its content was not recorded. */
  record NotKept(String reason) implements Content {}
}
