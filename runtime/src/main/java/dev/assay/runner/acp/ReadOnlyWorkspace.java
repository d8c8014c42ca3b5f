package dev.assay.runner.acp;

import dev.assay.process.Launch;
import dev.assay.runner.Job;
import dev.assay.sandbox.Sandbox;
import dev.assay.suite.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A sandbox in which the workspace cannot be changed, even by an agent that never asks. */
record ReadOnlyWorkspace(Sandbox sandbox, Path workspace) implements Sandbox {
  /** The same job, in such a sandbox unless its access includes writing. */
  static Job unlessWritable(Job job) {
    Job.Place place = job.place();
    return job.task().access().includes(Access.WRITE)
        ? job
        : new Job(
            job.role(),
            job.task(),
            job.guidance(),
            job.attachments(),
            new Job.Place(
                place.workspace(),
                place.temp(),
                new ReadOnlyWorkspace(place.sandbox(), place.workspace()),
                place.simulator(),
                place.changed()),
            job.seed(),
            job.repeated());
  }

  @Override
  public String name() {
    return sandbox.name();
  }

  @Override
  public Launch wrap(Launch launch, Exposure exposure) throws IOException {
    return sandbox.wrap(
        launch,
        new Exposure(
            Stream.concat(exposure.readable().stream(), Stream.of(workspace)).toList(),
            exposure.writable().stream().filter(path -> !path.equals(workspace)).toList(),
            exposure.logins(),
            exposure.network()));
  }
}
