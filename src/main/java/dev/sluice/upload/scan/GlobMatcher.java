package dev.sluice.upload.scan;

import java.nio.file.FileSystems;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/**
 * Matches a glob of {@link java.nio.file.FileSystem#getPathMatcher}'s syntax, with the JDK's results, in a time of at
 * most the glob's length times the text's. The JDK's own matcher backtracks, which can take years. Safe from any thread.
 *
 * <p>The glob becomes a list of steps, and a match keeps the set of all the steps that the text so far can have reached.
 */
final class GlobMatcher {
    private final List<Step> steps = new ArrayList<>();

    private sealed interface Step {}

    private record One(IntPredicate takes) implements Step {}

    private record Many(IntPredicate takes) implements Step {}

    /** Takes no character, and goes on at each of these later steps. */
    private record Jump(List<Integer> targets) implements Step {}

    /**
     * Reads a glob.
     *
     * @throws java.util.regex.PatternSyntaxException if it is none
     */
    GlobMatcher(String glob) {
        // The JDK checks the syntax, so what follows need not.
        var _ = FileSystems.getDefault().getPathMatcher("glob:" + glob);
        var alternatives = new ArrayList<Integer>();
        var afterBraces = new ArrayList<Integer>();
        for (int at = 0; at < glob.length(); ) {
            int c = glob.codePointAt(at);
            at += Character.charCount(c);
            if (c == '*' && glob.startsWith("*", at)) {
                steps.add(new Many(GlobMatcher::inALine));
                at++;
            } else if (c == '*') {
                steps.add(new Many(GlobMatcher::inAName));
            } else if (c == '?') {
                steps.add(new One(GlobMatcher::inAName));
            } else if (c == '[') {
                int end = glob.indexOf(']', at);
                steps.add(new One(bracket(glob.substring(at, end))));
                at = end + 1;
            } else if (c == '{' || (c == ',' && !alternatives.isEmpty())) {
                steps.add(new Jump(c == '{' ? alternatives : afterBraces));
                alternatives.add(steps.size());
            } else if (c == '}' && !alternatives.isEmpty()) {
                afterBraces.add(steps.size());
                alternatives = new ArrayList<>();
                afterBraces = new ArrayList<>();
            } else {
                int literal = c == '\\' ? glob.codePointAt(at) : c;
                at += c == '\\' ? Character.charCount(literal) : 0;
                steps.add(new One(other -> other == literal));
            }
        }
    }

    /** Whether it matches the whole path, or a part of it that runs from its start to just before a slash. */
    boolean matchesOrContains(String path) {
        var reached = new BitSet(steps.size() + 1);
        var next = new BitSet(steps.size() + 1);
        reached.set(0);
        addReachable(reached);
        for (int at = 0; at < path.length() && !reached.isEmpty(); ) {
            int c = path.codePointAt(at);
            at += Character.charCount(c);
            if (c == '/' && reached.get(steps.size())) {
                return true;
            }
            next.clear();
            for (int i = reached.nextSetBit(0); i >= 0 && i < steps.size(); i = reached.nextSetBit(i + 1)) {
                if (steps.get(i) instanceof One one && one.takes.test(c)) {
                    next.set(i + 1);
                } else if (steps.get(i) instanceof Many many && many.takes.test(c)) {
                    next.set(i);
                }
            }
            addReachable(next);
            reached.clear();
            reached.or(next);
        }
        return reached.get(steps.size());
    }

    private static boolean inAName(int c) {
        return c != '/';
    }

    /** The JDK's {@code **} does not cross a line's end, though its {@code *} does. */
    private static boolean inALine(int c) {
        return "\n\r\u0085\u2028\u2029".indexOf(c) < 0;
    }

    /** Adds the steps that need no further character. All of them lie ahead, so one pass finds them. */
    private void addReachable(BitSet reached) {
        for (int i = reached.nextSetBit(0); i >= 0 && i < steps.size(); i = reached.nextSetBit(i + 1)) {
            if (steps.get(i) instanceof Many) {
                reached.set(i + 1);
            } else if (steps.get(i) instanceof Jump jump) {
                jump.targets.forEach(reached::set);
            }
        }
    }

    /** A regular expression that sees one character cannot backtrack. As in the JDK, a range's end goes in unescaped. */
    private static IntPredicate bracket(String content) {
        boolean negated = content.startsWith("!");
        var members = new StringBuilder(negated ? "^" : "");
        int first = negated ? 1 : 0;
        boolean endsRange = false;
        for (int i = first; i < content.length(); i++) {
            char c = content.charAt(i);
            boolean special = c == '\\' || c == '[' || (c == '^' && i == 0) || content.startsWith("&&", i);
            members.append(special && !endsRange ? "\\" : "").append(c);
            endsRange = c == '-' && i > first && !endsRange;
        }
        Pattern pattern = Pattern.compile("[[^/]&&[" + members + "]]");
        return c -> pattern.matcher(Character.toString(c)).matches();
    }
}
