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

/** Compiles generated Java source against the engine's classes, with Janino. */
final class JaninoCompiler {
  private static final ClassLoader ENGINE = Pipeline.class.getClassLoader();

  /**
   * Janino's cache of resolved classes and of names that are not classes. Resolving them again for
   * each small stage would cost as much as compiling it. Not thread-safe.
   */
  private static final IClassLoader CLASS_CACHE = new ClassLoaderIClassLoader(ENGINE);

  private JaninoCompiler() {}

  /** Compiles the source, and returns a loader for its classes. */
  static ClassLoader compile(String source) throws CompileException {
    Java.AbstractCompilationUnit unit;
    try {
      unit = new Parser(new Scanner(null, new StringReader(source))).parseAbstractCompilationUnit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, byte[]> classes = new HashMap<>();
    synchronized (CLASS_CACHE) {
      new UnitCompiler(unit, CLASS_CACHE)
          .compileUnit(
              false,
              false,
              false,
              file -> classes.put(file.getThisClassName(), file.toByteArray()));
    }
    return new ByteArrayClassLoader(classes, ENGINE);
  }
}
