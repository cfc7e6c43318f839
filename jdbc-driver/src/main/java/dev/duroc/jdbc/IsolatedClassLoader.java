package dev.duroc.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Loads the engine and its libraries from a folder inside the driver's jar, hidden from the
 * application that loaded the jar. The application may therefore use any other version of Calcite,
 * Guava, Hadoop or SLF4J, while every class keeps the name that generated code and user functions
 * refer to.
 */
final class IsolatedClassLoader extends URLClassLoader {
  private static final String FOLDER = "DUROC-INF/";
  private static final String CONNECTOR = "dev.duroc.jdbc.Connector";

  /**
   * Resources that are never taken from the application, because a library would find them and then
   * use them for logging or configuration.
   */
  private static final Pattern NEVER_BORROWED =
      Pattern.compile(
          "(org/slf4j|org/apache/(log4j|logging)|ch/qos|META-INF/services)/.*"
              + "|(saffron|commons-logging|log4j)\\.properties");

  static {
    registerAsParallelCapable();
  }

  private final ClassLoader application;

  private IsolatedClassLoader(URL folder, ClassLoader application) {
    super("duroc", new URL[] {folder}, ClassLoader.getPlatformClassLoader());
    this.application = application;
  }

  /**
   * Loads the real driver: from this class's own loader if it is there, and otherwise from the
   * private folder.
   */
  static java.sql.Driver loadConnector() {
    ClassLoader application = IsolatedClassLoader.class.getClassLoader();
    String file = fileOf(CONNECTOR);
    try {
      ClassLoader loader = application;
      if (application.getResource(file) == null) {
        String found = requireNonNull(application.getResource(FOLDER + file)).toString();
        loader =
            new IsolatedClassLoader(
                URI.create(found.substring(0, found.length() - file.length())).toURL(),
                application);
      }
      return loader
          .loadClass(CONNECTOR)
          .asSubclass(java.sql.Driver.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | MalformedURLException e) {
      throw new LinkageError("the jar of Duroc's driver is damaged", e);
    }
  }

  /**
   * A user function on the application's class path is defined again in this loader, where Pig's
   * classes are visible.
   */
  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try {
      return super.findClass(name);
    } catch (ClassNotFoundException absent) {
      URL borrowed = borrow(fileOf(name));
      if (borrowed == null) {
        throw absent;
      }
      try (InputStream content = borrowed.openStream()) {
        byte[] code = content.readAllBytes();
        return defineClass(name, code, 0, code.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  /**
   * Falls back to the application's class path, for a user function's resources and Hadoop's {@code
   * core-site.xml}.
   */
  @Override
  public @Nullable URL findResource(String name) {
    URL own = super.findResource(name);
    return own != null ? own : borrow(name);
  }

  private @Nullable URL borrow(String file) {
    return NEVER_BORROWED.matcher(file).matches() ? null : application.getResource(file);
  }

  private static String fileOf(String className) {
    return className.replace('.', '/') + ".class";
  }
}
