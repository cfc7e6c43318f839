package dev.duroc.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Who may come in: anyone who knows one shared password, or the users of a file whose lines are
 *
 * <pre>NAME:pbkdf2-sha256:ROUNDS:SALT:HASH</pre>
 *
 * with the salt and the hash in Base64. Safe to use from several threads.
 */
public final class LoginAuthenticator {
  private static final String SCHEME = "pbkdf2-sha256";
  private static final int ROUNDS = 600_000;
  private static final int HASH_BITS = 256;
  private static final int SALT_BYTES = 16;
  private static final int MOST_WAITING = 40;

  /** What a wrong guess at a shared password costs, since it has no slow hash. */
  private static final Duration PAUSE = Duration.ofMillis(100);

  private static final int MOST_REGULARS = 10_000;
  private static final String NAME = "[^:#\\s][^:\\p{Cntrl}]*";
  private static final Pattern LINE =
      Pattern.compile(
          "(" + NAME + "):" + SCHEME + ":([1-9]\\d{0,7}):([A-Za-z0-9+/]{22}):([A-Za-z0-9+/]{43})");
  private static final SecureRandom RANDOM = new SecureRandom();

  private record Stored(int rounds, String salt, String hash) {}

  private final Map<String, Stored> users;
  private final HashFunction quickHash = Hashing.hmacSha256(random(SALT_BYTES));
  private final @Nullable HashCode shared;

  /** The passwords that have been proved, because every request carries one and a proof is slow. */
  private final Map<String, HashCode> proved = new ConcurrentHashMap<>();

  /** The addresses from which somebody has logged in. */
  private final Cache<String, Boolean> regulars =
      CacheBuilder.newBuilder().maximumSize(MOST_REGULARS).build();

  /** Guesses take turns, so that they are slow and cannot take every processor. */
  private final Semaphore proving = new Semaphore(1, /* fair= */ true);

  private LoginAuthenticator(Map<String, Stored> users, @Nullable String password) {
    this.users = users;
    shared = password == null ? null : quickHash.hashString(password, UTF_8);
  }

  /** One password, with any user name. */
  public static LoginAuthenticator shared(String password) {
    return new LoginAuthenticator(Map.of(), password);
  }

  /** Blank lines, and those that start with {@code #}, are passed over. */
  public static LoginAuthenticator read(Source file) {
    Map<String, Stored> users = new HashMap<>();
    List<String> lines = file.text().lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      Matcher line = LINE.matcher(lines.get(i));
      String where = "line " + (i + 1) + " of `" + file.name() + "`";
      if (line.matches()) {
        Stored stored = new Stored(Integer.parseInt(line.group(2)), line.group(3), line.group(4));
        if (users.put(line.group(1), stored) != null) {
          throw malformed(where + " names `" + line.group(1) + "` again");
        }
      } else if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
        // The line is not shown, as it may well be a password in the clear.
        throw malformed(where + " is not a user with a hashed password");
      }
    }
    if (users.isEmpty()) {
      throw malformed("`" + file.name() + "` names no user");
    }
    return new LoginAuthenticator(users, null);
  }

  /** A line for a file of users. */
  public static String lineFor(String user, String password) {
    if (!user.matches(NAME) || password.isEmpty()) {
      throw Diagnostic.error(ErrorCode.BAD_VALUE, "a user needs a name and a password")
          .because("neither may be empty, and a name has no `:` and does not start with `#`")
          .toException();
    }
    String salt = base64(random(SALT_BYTES));
    return String.join(
        ":", user, SCHEME, Integer.toString(ROUNDS), salt, slowHash(password, salt, ROUNDS));
  }

  /** A password or a token that nobody can guess, and that needs no quoting anywhere. */
  public static String generate() {
    return HexFormat.of().formatHex(random(SALT_BYTES));
  }

  /**
   * Only an address that has logged in before is answered out of turn. Otherwise a right guess
   * would show at once, however long wrong ones were made to wait.
   */
  public boolean accept(String user, String password, String peer) {
    HashCode offered = quickHash.hashString(password, UTF_8);
    if (isProved(user, offered) && regulars.getIfPresent(peer) != null) {
      return true;
    } else if (proving.getQueueLength() >= MOST_WAITING) {
      throw Diagnostic.error(ErrorCode.OVERLOADED, "too many logins are waiting to be checked")
          .fix("try again in a minute")
          .toException();
    }
    proving.acquireUninterruptibly();
    try {
      if (!isProved(user, offered) && !prove(user, password, offered)) {
        return false;
      }
      regulars.put(peer, true);
      return true;
    } finally {
      proving.release();
    }
  }

  /** HashCode's equals takes the same time wherever two differ. */
  private boolean isProved(String user, HashCode offered) {
    return offered.equals(shared != null ? shared : proved.get(user));
  }

  private boolean prove(String user, String password, HashCode offered) {
    if (shared != null) {
      Uninterruptibles.sleepUninterruptibly(PAUSE);
      return false;
    }
    // A name that is nobody's takes as long as one that is somebody's.
    Stored stored = users.getOrDefault(user, new Stored(ROUNDS, base64(random(SALT_BYTES)), ""));
    byte[] hash = slowHash(password, stored.salt(), stored.rounds()).getBytes(UTF_8);
    if (!MessageDigest.isEqual(hash, stored.hash().getBytes(UTF_8))) {
      return false;
    }
    proved.put(user, offered);
    return true;
  }

  private static String slowHash(String password, String salt, int rounds) {
    PBEKeySpec key =
        new PBEKeySpec(password.toCharArray(), Base64.getDecoder().decode(salt), rounds, HASH_BITS);
    try {
      return base64(
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(key).getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] random(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().withoutPadding().encodeToString(bytes);
  }

  private static DurocException malformed(String summary) {
    return Diagnostic.error(ErrorCode.MALFORMED_FILE, summary)
        .fix("give each user one line, as `duroc serve --hash-password NAME` prints it")
        .toException();
  }
}
