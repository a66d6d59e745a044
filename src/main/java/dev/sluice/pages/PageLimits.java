package dev.sluice.pages;

/** What keeps one page, or one upstream, from using up the service. */
public final class PageLimits {
    /** The bytes of one upstream answer. */
    public static final int ANSWER_BYTES = 2 << 20;

    /** The bytes of all the answers to one page, and the characters of what it gives. */
    public static final int PAGE_BYTES = 32 << 20;

    /** The items of a list that makes a call for each, and the keys of one bulk request. */
    public static final int LIST_ITEMS = 1_000;

    public static final int DEPTH = 32;

    /** The components that one page starts and the requests that it asks for, together. */
    public static final int STEPS = 10_000;

    /** The characters of a path with its query. Common servers take a request line of 4,096. */
    public static final int ADDRESS_LENGTH = 4_000;

    public static final int OPEN_PAGES = 1_000;

    private PageLimits() {}
}
