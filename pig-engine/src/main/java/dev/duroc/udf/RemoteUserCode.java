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

/** A session's user code on a remote machine, shared by the tasks of one run. */
public final class RemoteUserCode implements AutoCloseable {
  private final PigFrontEnd front;
  private final CacheFiles cacheFiles;

  /** Loads an environment whose files {@code host} has already copied to this machine. */
  public RemoteUserCode(UdfEnvironment environment, UdfHost host) {
    List<FilePath> jars = environment.classPath().stream().map(host.pathMapping()).toList();
    front = new PigFrontEnd(host, UdfClassPath.of(jars, host));
    cacheFiles = new CacheFiles(host);
    for (UdfEnvironment.Script script : environment.scripts()) {
      FilePath file = script.file() == null ? null : host.pathMapping().apply(script.file());
      front.runScript(new UdfEnvironment.Script(script.written(), file), Span.NOWHERE);
    }
  }

  /** The plugins of one task attempt, with the UDFContext from its stage's environment. */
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
