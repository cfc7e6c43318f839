package dev.duroc.storage.fs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.io.File;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An absolute path on some file system. As in Hadoop, and unlike in a URI, no character is escaped.
 *
 * @param authority the host and port, or the empty string
 * @param names the path's components from the root down; never {@code .} or {@code ..}
 */
public record FilePath(String scheme, String authority, ImmutableList<String> names)
    implements Serializable {
  /**
   * The prefix that makes a path absolute: {@code hdfs://host:8020}, {@code file:} or just a slash.
   */
  private static final Pattern ROOT =
      Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):(?://([^/]*)|(?=/))|(?=/)");

  private static final boolean WINDOWS = File.separatorChar == '\\';
  private static final Splitter NAMES = Splitter.on('/').omitEmptyStrings();

  /**
   * A path as written, split into the directory that it starts from and its components, which are
   * not normalised.
   */
  public record ParsedPath(FilePath start, List<String> components) {}

  public static FilePath of(Path local) {
    String path = local.toAbsolutePath().normalize().toString().replace(File.separatorChar, '/');
    return new FilePath("file", "", ImmutableList.copyOf(NAMES.split(path)));
  }

  public static FilePath of(URI uri) {
    return new FilePath(
        uri.getScheme(),
        requireNonNullElse(uri.getAuthority(), ""),
        ImmutableList.copyOf(NAMES.split(uri.getPath())));
  }

  /** Resolves {@code written} against this directory. */
  public FilePath resolve(String written) {
    ParsedPath parsed = parse(written);
    List<String> resolved = new ArrayList<>(parsed.start.names);
    for (String component : parsed.components) {
      if (component.equals("..") && !resolved.isEmpty()) {
        resolved.remove(resolved.size() - 1);
      } else if (!component.equals("..") && !component.equals(".")) {
        resolved.add(component);
      }
    }
    return parsed.start.withNames(resolved);
  }

  public ParsedPath parse(String typed) {
    String written =
        WINDOWS ? typed.replace('\\', '/').replaceFirst("^(?=[A-Za-z]:/)", "file:/") : typed;
    Matcher root = ROOT.matcher(written);
    if (!root.lookingAt()) {
      return new ParsedPath(this, NAMES.splitToList(written));
    }
    String newScheme = requireNonNullElse(root.group(1), scheme).toLowerCase(Locale.ROOT);
    String host = requireNonNullElse(root.group(2), "");
    String newAuthority = host.isEmpty() && newScheme.equals(scheme) ? authority : host;
    return new ParsedPath(
        new FilePath(newScheme, newAuthority, ImmutableList.of()),
        NAMES.splitToList(written.substring(root.end())));
  }

  /** The entry of this directory with exactly that name. */
  public FilePath child(String name) {
    return withNames(ImmutableList.<String>builder().addAll(names).add(name).build());
  }

  /** The path that these names lead to, from this directory down. */
  public FilePath descendant(List<String> below) {
    return withNames(ImmutableList.<String>builder().addAll(names).addAll(below).build());
  }

  /** The directory that contains this path. The root is its own parent. */
  public FilePath parent() {
    return names.isEmpty() ? this : withNames(names.subList(0, names.size() - 1));
  }

  public String name() {
    return names.isEmpty() ? "" : names.get(names.size() - 1);
  }

  public boolean isLocal() {
    return scheme.equals("file");
  }

  /** Whether this path is {@code directory} or is below it. */
  public boolean startsWith(FilePath directory) {
    int depth = directory.names.size();
    return depth <= names.size()
        && names.subList(0, depth).equals(directory.names)
        && scheme.equals(directory.scheme)
        && authority.equals(directory.authority);
  }

  /**
   * Returns this path relative to {@code directory} if it is below that directory, and otherwise in
   * full.
   */
  public String relativeTo(FilePath directory) {
    return startsWith(directory) && !equals(directory)
        ? String.join("/", namesBelow(directory))
        : toString();
  }

  public List<String> namesBelow(FilePath directory) {
    return names.subList(directory.names.size(), names.size());
  }

  public URI toUri() {
    try {
      return new URI(scheme, authority.isEmpty() ? null : authority, path(), null, null);
    } catch (URISyntaxException e) {
      throw StorageErrors.badPath(toString(), e.getReason());
    }
  }

  /** Converts this path to an NIO path. Meaningful only if it {@link #isLocal}. */
  public Path toLocal() {
    try {
      return new File(path()).toPath();
    } catch (InvalidPathException e) {
      throw StorageErrors.badPath(toString(), e.getReason());
    }
  }

  /**
   * Whether the file system accepts this path. HDFS refuses even to look up a name with a colon,
   * and Windows a name with a wildcard.
   */
  public boolean isValid() {
    CharMatcher refused = CharMatcher.anyOf(!isLocal() ? ":" : WINDOWS ? "*?" : "");
    return names.stream().noneMatch(refused::matchesAnyOf);
  }

  /** Hadoop's rule: scans skip names that start with {@code _} or {@code .}. */
  public static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("_");
  }

  /**
   * Returns the fully qualified path, which has the same meaning from any directory on any file
   * system.
   */
  public String withScheme() {
    return scheme + "://" + authority + path();
  }

  private String path() {
    return "/" + String.join("/", names);
  }

  private FilePath withNames(List<String> newNames) {
    return new FilePath(scheme, authority, ImmutableList.copyOf(newNames));
  }

  @Override
  public String toString() {
    return isLocal() ? path() : withScheme();
  }
}
