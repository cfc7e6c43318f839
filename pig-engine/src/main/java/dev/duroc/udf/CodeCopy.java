package dev.duroc.udf;

import dev.duroc.diagnostic.Span;
import dev.duroc.storage.FilePath;
import java.util.List;

/** A session's code on another machine, for the tasks of one run to share. */
public final class CodeCopy implements AutoCloseable {
  private final FrontEnd front;
  private final Provisions provisions;

  /** Loads a kit whose files {@code hosting} has brought. */
  public CodeCopy(Kit kit, Hosting hosting) {
    List<FilePath> jars = kit.classPath().stream().map(hosting.brought()).toList();
    front = new FrontEnd(hosting, ClassPath.of(jars, hosting));
    provisions = new Provisions(hosting);
    for (Kit.Script script : kit.scripts()) {
      FilePath file = script.file() == null ? null : hosting.brought().apply(script.file());
      front.runScript(new Kit.Script(script.written(), file), Span.NOWHERE);
    }
  }

  /** The plugins of one attempt at a task, with the notes in its stage's kit. */
  public RunPlugins plugins(Kit kit) {
    return new RunPlugins(front, kit, provisions);
  }

  @Override
  public void close() {
    ClassPath classes = front.classes();
    try (classes;
        provisions) {
      front.close();
    }
  }
}
