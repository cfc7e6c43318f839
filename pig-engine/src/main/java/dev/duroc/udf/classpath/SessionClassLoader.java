package dev.duroc.udf.classpath;

import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.regex.Pattern;

/**
 * A child-first class loader for a session's jars. They take precedence over Duroc's libraries,
 * which Pig does not have and of which a jar may contain other versions, but not over the classes
 * that both sides must share.
 */
final class SessionClassLoader extends URLClassLoader {
  private static final Pattern SHARED =
      Pattern.compile(
          "(javax?|jdk|sun|com\\.sun|org\\.w3c|org\\.xml|dev\\.duroc|org\\.python|org\\.joda\\.time"
              + "|org\\.slf4j|org\\.apache\\.(pig|hadoop|log4j|commons\\.logging))\\..*");

  /**
   * Bundled classes that are defined again in this loader, because they use what a script
   * registers, such as Avro or a JDBC driver.
   */
  private static final Pattern REDEFINED =
      Pattern.compile(
          "org\\.apache\\.pig\\.(piggybank\\.|builtin\\.(Avro|Trevni|Orc|Hive|Parquet)"
              + "|impl\\.util\\.(avro|orc|hive)\\.|hive\\.|backend\\.hadoop\\.(hbase|accumulo)\\.).*");

  /** Duroc needs newer versions of these than Pig's classes can link to. */
  private static final Pattern HIDDEN =
      Pattern.compile(
          "(org\\.apache\\.(avro|orc|parquet|thrift|hadoop\\.hive)|shaded\\.parquet)\\..*");

  static {
    registerAsParallelCapable();
  }

  SessionClassLoader() {
    super(new URL[0], SessionClassLoader.class.getClassLoader());
  }

  void add(URI jarOrFolder) {
    try {
      addURL(jarOrFolder.toURL());
    } catch (MalformedURLException e) {
      throw new IllegalStateException(e);
    }
  }

  boolean has(String className) {
    String file = fileOf(className);
    return (HIDDEN.matcher(className).matches() ? findResource(file) : getResource(file)) != null;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      } else if (REDEFINED.matcher(name).matches()) {
        return redefine(name);
      }
      boolean own = !SHARED.matcher(name).matches() && findResource(fileOf(name)) != null;
      return own || HIDDEN.matcher(name).matches()
          ? findClass(name)
          : super.loadClass(name, resolve);
    }
  }

  private Class<?> redefine(String name) throws ClassNotFoundException {
    try (InputStream bundled = getParent().getResourceAsStream(fileOf(name))) {
      if (bundled == null) {
        return findClass(name);
      }
      byte[] code = bundled.readAllBytes();
      return defineClass(name, code, 0, code.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private static String fileOf(String className) {
    return className.replace('.', '/') + ".class";
  }
}
