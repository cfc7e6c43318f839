package dev.duroc.runtime;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.commons.compiler.util.reflect.ByteArrayClassLoader;
import org.codehaus.janino.ClassLoaderIClassLoader;
import org.codehaus.janino.IClassLoader;
import org.codehaus.janino.Java;
import org.codehaus.janino.Parser;
import org.codehaus.janino.Scanner;
import org.codehaus.janino.UnitCompiler;

/** Compiles Java that uses the engine's classes. */
final class JaninoCompiler {
  private static final ClassLoader ENGINE = Pipeline.class.getClassLoader();

  /**
   * What Janino has found out about classes, and about names that are none. Finding that again for
   * each small stage would cost as much as compiling it. It is not safe for two threads at once.
   */
  private static final IClassLoader KNOWN = new ClassLoaderIClassLoader(ENGINE);

  private JaninoCompiler() {}

  /** A loader of the classes in the source. */
  static ClassLoader compile(String source) throws CompileException {
    Java.AbstractCompilationUnit unit;
    try {
      unit = new Parser(new Scanner(null, new StringReader(source))).parseAbstractCompilationUnit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, byte[]> classes = new HashMap<>();
    synchronized (KNOWN) {
      new UnitCompiler(unit, KNOWN)
          .compileUnit(
              false,
              false,
              false,
              file -> classes.put(file.getThisClassName(), file.toByteArray()));
    }
    return new ByteArrayClassLoader(classes, ENGINE);
  }
}
