package dev.assay.runner;

import static java.util.stream.Collectors.joining;

import dev.assay.process.Environment;
import dev.assay.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Keeps an agent's commands from finding the user's git, GitHub, SSH and cloud credentials. */
public final class Credentials {
  private Credentials() {}

  /** Variables that send those tools to an empty folder for their configuration. */
  public static Map<String, String> withheld(Path empty) {
    var variables = new TreeMap<String, String>();
    variables.put("HOME", empty.toString());
    for (String name :
        List.of(
            "GIT_CONFIG_GLOBAL",
            "GH_CONFIG_DIR",
            "GLAB_CONFIG_DIR",
            "AWS_CONFIG_FILE",
            "AWS_SHARED_CREDENTIALS_FILE",
            "CLOUDSDK_CONFIG",
            "AZURE_CONFIG_DIR",
            "KUBECONFIG",
            "DOCKER_CONFIG",
            "NPM_CONFIG_USERCONFIG")) {
      variables.put(name, empty.resolve("." + name.toLowerCase(Locale.ROOT)).toString());
    }
    variables.put("GIT_CONFIG_NOSYSTEM", "1");
    variables.put("GIT_TERMINAL_PROMPT", "0");
    // SSH finds the real home folder whatever HOME says.
    variables.put(
        "GIT_SSH_COMMAND",
        "ssh -F /dev/null -o IdentitiesOnly=yes -o IdentityFile=/dev/null -o IdentityAgent=none -o"
            + " BatchMode=yes");
    // With no configuration, git would refuse to commit.
    for (String role : List.of("AUTHOR", "COMMITTER")) {
      variables.put("GIT_" + role + "_NAME", "Agent");
      variables.put("GIT_" + role + "_EMAIL", "agent@example.invalid");
    }
    return variables;
  }

  /**
   * Shell lines that give a command those variables, and take away the CLI's own.
   *
   * @param own the variables that the CLI's login needs
   */
  public static String profile(Job job, Map<String, String> own) throws IOException {
    Map<String, String> exported = withheld(Files.createDirectories(job.temp().resolve("home")));
    exported.keySet().removeAll(job.task().env().keySet());
    // A login shell resets the PATH, and the stand-ins must stay first on it.
    String standIns =
        job.standIns()
            .map(folder -> "export PATH=" + Programs.quoted(folder.toString()) + ":\"$PATH\"\n")
            .orElse("");
    Stream<String> unset =
        own.keySet().stream()
            .filter(name -> Environment.isPrivate(name) && !job.task().env().containsKey(name))
            .map(name -> "unset " + name);
    return Stream.concat(
            unset,
            exported.entrySet().stream()
                .map(
                    variable ->
                        "export " + variable.getKey() + "=" + Programs.quoted(variable.getValue())))
        .collect(joining("\n", "", "\n" + standIns));
  }
}
