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
 * Loads the engine and its libraries from a folder inside the one jar, where the tool that loaded
 * the jar cannot see them. So the tool may have any other Calcite, Guava, Hadoop or SLF4J, and yet
 * every class keeps the name that generated code and users' functions know it by.
 */
final class IsolatedClassLoader extends URLClassLoader {
  private static final String FOLDER = "DUROC-INF/";
  private static final String CONNECTOR = "dev.duroc.jdbc.Connector";

  /** What a library would find if it looked, and would then log with or be configured by. */
  private static final Pattern NEVER_BORROWED =
      Pattern.compile(
          "(org/slf4j|org/apache/(log4j|logging)|ch/qos|META-INF/services)/.*"
              + "|(saffron|commons-logging|log4j)\\.properties");

  static {
    registerAsParallelCapable();
  }

  private final ClassLoader tool;

  private IsolatedClassLoader(URL folder, ClassLoader tool) {
    super("duroc", new URL[] {folder}, ClassLoader.getPlatformClassLoader());
    this.tool = tool;
  }

  /** The driver proper: from beside this class if it is there, and else from the private folder. */
  static java.sql.Driver loadConnector() {
    ClassLoader tool = IsolatedClassLoader.class.getClassLoader();
    String file = fileOf(CONNECTOR);
    try {
      ClassLoader loader = tool;
      if (tool.getResource(file) == null) {
        String found = requireNonNull(tool.getResource(FOLDER + file)).toString();
        loader =
            new IsolatedClassLoader(
                URI.create(found.substring(0, found.length() - file.length())).toURL(), tool);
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

  /** A user's function on the tool's class path is defined again here, where Pig's classes are. */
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

  /** The same goes for such a function's resources, and for Hadoop's {@code core-site.xml}. */
  @Override
  public @Nullable URL findResource(String name) {
    URL own = super.findResource(name);
    return own != null ? own : borrow(name);
  }

  private @Nullable URL borrow(String file) {
    return NEVER_BORROWED.matcher(file).matches() ? null : tool.getResource(file);
  }

  private static String fileOf(String className) {
    return className.replace('.', '/') + ".class";
  }
}
