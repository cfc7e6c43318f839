package dev.duroc.udf;

import dev.duroc.diagnostic.Span;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.udf.classpath.UdfClassPath;
import dev.duroc.udf.context.PigBackEnd;
import dev.duroc.udf.context.PigFrontEnd;
import dev.duroc.udf.spec.CacheFiles;
import dev.duroc.udf.spec.UdfEnvironment;
import dev.duroc.udf.spec.UdfHost;
import java.util.List;

/** A session's code on another machine, for the tasks of one run to share. */
public final class RemoteUserCode implements AutoCloseable {
  private final PigFrontEnd front;
  private final CacheFiles cacheFiles;

  /** Loads a kit whose files {@code hosting} has brought. */
  public RemoteUserCode(UdfEnvironment environment, UdfHost host) {
    List<FilePath> jars = environment.classPath().stream().map(host.brought()).toList();
    front = new PigFrontEnd(host, UdfClassPath.of(jars, host));
    cacheFiles = new CacheFiles(host);
    for (UdfEnvironment.Script script : environment.scripts()) {
      FilePath file = script.file() == null ? null : host.brought().apply(script.file());
      front.runScript(new UdfEnvironment.Script(script.written(), file), Span.NOWHERE);
    }
  }

  /** The plugins of one attempt at a task, with the notes in its stage's kit. */
  public ExecutionPlugins plugins(UdfEnvironment environment) {
    return new ExecutionPlugins(new PigBackEnd(front, environment, cacheFiles));
  }

  @Override
  public void close() {
    UdfClassPath classes = front.classes();
    try (classes;
        cacheFiles) {
      front.close();
    }
  }
}
