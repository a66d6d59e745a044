--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: claims; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.claims (
    token bigint NOT NULL,
    target text NOT NULL COLLATE pg_catalog."C",
    file bigint NOT NULL,
    lease bigint NOT NULL,
    ticket bigint NOT NULL
);


--
-- Name: claims_token_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.claims ALTER COLUMN token ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.claims_token_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: delivered; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.delivered (
    target text NOT NULL COLLATE pg_catalog."C",
    size bigint NOT NULL,
    modified bigint NOT NULL,
    sha256 text NOT NULL
);


--
-- Name: discards; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.discards (
    holder text NOT NULL,
    body text NOT NULL
);


--
-- Name: files; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.files (
    id bigint NOT NULL,
    job bigint NOT NULL,
    lane bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    sendable boolean NOT NULL,
    size bigint NOT NULL,
    modified bigint NOT NULL,
    source text,
    body text,
    holder text,
    body_path text,
    content_type text,
    sha256 text,
    attempts integer DEFAULT 0 NOT NULL,
    next_attempt_at bigint DEFAULT 0 NOT NULL,
    added_at bigint NOT NULL,
    queued_at bigint NOT NULL,
    delivered_at bigint,
    reason text
);


--
-- Name: files_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.files ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.files_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: flyway_schema_history; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);


--
-- Name: jobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.jobs (
    number bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    shared_lane bigint,
    remote text NOT NULL,
    prefix text NOT NULL,
    source text,
    include_globs text NOT NULL,
    exclude_globs text NOT NULL,
    skip text NOT NULL,
    notify text,
    idempotency_key text,
    fingerprint text,
    max_parallel integer,
    weight integer NOT NULL,
    state text DEFAULT 'running'::text NOT NULL,
    cancelling boolean DEFAULT false NOT NULL,
    steering bigint DEFAULT 0 NOT NULL,
    done_adding boolean NOT NULL,
    scanning boolean NOT NULL,
    scan_lease bigint,
    scan_failure text,
    reason text,
    created_at bigint NOT NULL,
    finished_at bigint,
    forgotten boolean DEFAULT false NOT NULL,
    queued bigint DEFAULT 0 NOT NULL,
    done bigint DEFAULT 0 NOT NULL,
    skipped bigint DEFAULT 0 NOT NULL,
    failed bigint DEFAULT 0 NOT NULL,
    cancelled bigint DEFAULT 0 NOT NULL,
    bytes_total bigint DEFAULT 0 NOT NULL,
    bytes_done bigint DEFAULT 0 NOT NULL,
    bytes_skipped bigint DEFAULT 0 NOT NULL
);


--
-- Name: jobs_number_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.jobs ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.jobs_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: leases; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.leases (
    id bigint NOT NULL,
    holder text NOT NULL,
    expires_at bigint NOT NULL,
    activity text NOT NULL
);


--
-- Name: leases_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.leases ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.leases_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: outbox; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.outbox (
    id bigint NOT NULL,
    remote text NOT NULL,
    path text NOT NULL,
    kind text NOT NULL,
    reference text NOT NULL,
    payload text,
    attempts integer DEFAULT 0 NOT NULL,
    next_attempt_at bigint DEFAULT 0 NOT NULL,
    lease bigint
);


--
-- Name: outbox_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: parts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.parts (
    file bigint NOT NULL,
    number integer NOT NULL,
    etag text NOT NULL
);


--
-- Name: remotes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.remotes (
    id bigint NOT NULL,
    name text NOT NULL,
    max_parallel integer,
    held_until bigint DEFAULT 0 NOT NULL,
    hold_reason text DEFAULT ''::text NOT NULL
);


--
-- Name: remotes_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.remotes ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.remotes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: shares; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.shares (
    lease bigint NOT NULL,
    scope text NOT NULL,
    wanted integer NOT NULL,
    slots integer NOT NULL
);


--
-- Name: store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.store (
    identity text NOT NULL
);


--
-- Name: uploads; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.uploads (
    file bigint NOT NULL,
    upload_id text NOT NULL,
    part_size bigint NOT NULL,
    version text NOT NULL
);


--
-- Data for Name: claims; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (11, 'http://127.0.0.1:32843/partner/single.txt', 11, 1, -9162334172639887975);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (12, 'http://127.0.0.1:32843/partner/queued/10.txt', 12, 1, -383202566594811545);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (16, 'http://127.0.0.1:32843/partner/queued/14.txt', 16, 1, -383202566594811545);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (17, 'http://127.0.0.1:32843/partner/queued/15.txt', 17, 1, -383202566594811545);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (18, 'http://127.0.0.1:32843/partner/queued/16.txt', 18, 1, -383202566594811545);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (19, 'http://127.0.0.1:32843/partner/queued/17.txt', 19, 1, -383202566594811545);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (20, 'http://127.0.0.1:32843/partner/queued/18.txt', 20, 1, -383202566594811544);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (21, 'http://127.0.0.1:32843/partner/queued/19.txt', 21, 1, -383202566594811544);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (22, 'http://127.0.0.1:32843/partner/queued/20.txt', 22, 1, -383202566594811544);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (23, 'http://127.0.0.1:32843/partner/queued/21.txt', 23, 1, -383202566594811544);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (24, 'http://127.0.0.1:32843/partner/open/café', 24, 1, 746843609506492428);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (25, 'http://127.0.0.1:32843/partner/open/form/a.txt', 25, 1, 746843609506492429);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (26, 'http://127.0.0.1:32843/partner/open/form/b.txt', 26, 1, 746843609506492429);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (27, 'http://127.0.0.1:32843/partner/open/listed.txt', 27, 1, 746843609506492430);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (28, 'http://127.0.0.1:44501/bucket/big/replaced.bin', 29, 1, 1017365756474023952);
INSERT INTO public.claims OVERRIDING SYSTEM VALUE VALUES (29, 'http://127.0.0.1:44501/bucket/big/resumed.bin', 30, 1, 1017365756474023952);


--
-- Data for Name: delivered; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.delivered VALUES ('http://127.0.0.1:37305/plain/a.txt', 30, 1580608922000000000, '904aaadb3688e5e2368e3615f75b5fe0dd2aa7093a27a7a9c5875671589ec33b');
INSERT INTO public.delivered VALUES ('http://127.0.0.1:37305/header/a.txt', 30, 1580608922000000000, '904aaadb3688e5e2368e3615f75b5fe0dd2aa7093a27a7a9c5875671589ec33b');
INSERT INTO public.delivered VALUES ('http://127.0.0.1:37305/login/a.txt', 30, 1580608922000000000, '904aaadb3688e5e2368e3615f75b5fe0dd2aa7093a27a7a9c5875671589ec33b');
INSERT INTO public.delivered VALUES ('http://127.0.0.1:37305/query/a.txt', 30, 1580608922000000000, '904aaadb3688e5e2368e3615f75b5fe0dd2aa7093a27a7a9c5875671589ec33b');
INSERT INTO public.delivered VALUES ('http://127.0.0.1:37305/named/a.txt', 30, 1580608922000000000, '904aaadb3688e5e2368e3615f75b5fe0dd2aa7093a27a7a9c5875671589ec33b');
INSERT INTO public.delivered VALUES ('http://127.0.0.1:37305/twin/a.txt', 30, 1580608922000000000, '904aaadb3688e5e2368e3615f75b5fe0dd2aa7093a27a7a9c5875671589ec33b');
INSERT INTO public.delivered VALUES ('http://127.0.0.1:32843/partner/failed/overtaken.txt', 5, 1798366089518652421, '73b6e48a1b552d112502d37a7b7870436efc5ea1de0bca58ccf12d6ae15d3a0c');
INSERT INTO public.delivered VALUES ('http://127.0.0.1:32843/partner/queued/12.txt', 33, 1580608922000000000, '0f47de53e978635418d7af1ae522b6f0f5946b12352a9a43f1731289fd901820');
INSERT INTO public.delivered VALUES ('http://127.0.0.1:32843/partner/queued/11.txt', 33, 1580608922000000000, 'a9aa694c57050067ed955ee6d06f75246998a5719dbfc845612f90219dcd243c');
INSERT INTO public.delivered VALUES ('http://127.0.0.1:32843/partner/queued/13.txt', 33, 1580608922000000000, 'e2d99f33050ec8d3abc32b95c8c8c038996d5c39f107494346e5deb8e23beb57');


--
-- Data for Name: discards; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: files; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 'a.txt', 'done', true, 30, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, '904aaadb3688e5e2368e3615f75b5fe0dd2aa7093a27a7a9c5875671589ec33b', 1, 0, 1798366088674, 1798366088674, 1798366088871, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (2, 2, 2, 'a.txt', 'done', true, 30, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, '904aaadb3688e5e2368e3615f75b5fe0dd2aa7093a27a7a9c5875671589ec33b', 1, 0, 1798366088943, 1798366088943, 1798366089005, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (3, 3, 3, 'a.txt', 'done', true, 30, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, '904aaadb3688e5e2368e3615f75b5fe0dd2aa7093a27a7a9c5875671589ec33b', 1, 0, 1798366089054, 1798366089054, 1798366089090, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (4, 4, 4, 'a.txt', 'done', true, 30, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, '904aaadb3688e5e2368e3615f75b5fe0dd2aa7093a27a7a9c5875671589ec33b', 1, 0, 1798366089139, 1798366089139, 1798366089181, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (5, 5, 5, 'a.txt', 'done', true, 30, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, '904aaadb3688e5e2368e3615f75b5fe0dd2aa7093a27a7a9c5875671589ec33b', 1, 0, 1798366089262, 1798366089262, 1798366089307, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (6, 6, 6, 'a.txt', 'done', true, 30, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, '904aaadb3688e5e2368e3615f75b5fe0dd2aa7093a27a7a9c5875671589ec33b', 1, 0, 1798366089355, 1798366089355, 1798366089393, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (7, 7, 7, 'body.txt', 'failed', true, 28, 0, NULL, '01a2b6f8-d0cf-7000-9d65-0089b1cc2362', 'ba835343-5049-4edc-94ac-b104299edd85', 'partner:failed/body.txt', NULL, '2f1d354076bdd3e9357c7b4fdaf8161c59b6a17c2e16101d1e9e3c3ee5487259', 1, 0, 1798366089428, 1798366089471, NULL, 'HTTP 422 Unprocessable Entity');
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (8, 7, 7, 'overtaken.txt', 'failed', true, 33, 0, NULL, '01a2b6f8-d0e8-7000-bce0-06e282f319bd', 'ba835343-5049-4edc-94ac-b104299edd85', 'partner:failed/overtaken.txt', NULL, '968e6d1346d50d06ae047912fb5fbb0e9dec72d7508000cc75818ea591e209ac', 1, 0, 1798366089453, 1798366089484, NULL, 'HTTP 422 Unprocessable Entity');
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (9, 7, 7, 'listed.txt', 'failed', true, 30, 1580608922000000000, 'src:listed.txt', NULL, NULL, NULL, NULL, NULL, 1, 0, 1798366089485, 1798366089505, NULL, 'HTTP 422 Unprocessable Entity');
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (10, 8, -1, 'failed/overtaken.txt', 'done', true, 5, 1798366089518652421, NULL, '01a2b6f8-d133-7000-b17f-9cf5e672f8c5', 'ba835343-5049-4edc-94ac-b104299edd85', 'partner:failed/overtaken.txt', NULL, '73b6e48a1b552d112502d37a7b7870436efc5ea1de0bca58ccf12d6ae15d3a0c', 1, 0, 1798366089528, 1798366089528, 1798366089545, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (11, 10, -1, 'single.txt', 'queued', true, 30, 0, NULL, '01a2b6f8-d3a9-7000-9f27-e113e7ce547f', 'ba835343-5049-4edc-94ac-b104299edd85', 'partner:single.txt', NULL, '3ce3ea073883df680dd45933a7c06ab68a49420c2a834640d34bf50abd637123', 0, 0, 1798366090158, 1798366090158, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (12, 11, 11, '10.txt', 'queued', true, 33, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1798366090227, 1798366090227, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (16, 11, 11, '14.txt', 'queued', true, 33, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1798366090227, 1798366090227, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (17, 11, 11, '15.txt', 'queued', true, 33, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1798366090227, 1798366090227, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (18, 11, 11, '16.txt', 'queued', true, 33, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1798366090227, 1798366090227, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (19, 11, 11, '17.txt', 'queued', true, 33, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1798366090227, 1798366090227, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (20, 11, 11, '18.txt', 'queued', true, 33, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1798366090227, 1798366090227, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (21, 11, 11, '19.txt', 'queued', true, 33, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1798366090227, 1798366090227, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (22, 11, 11, '20.txt', 'queued', true, 33, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1798366090227, 1798366090227, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (23, 11, 11, '21.txt', 'queued', true, 33, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1798366090227, 1798366090227, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (13, 11, 11, '11.txt', 'done', true, 33, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, 'a9aa694c57050067ed955ee6d06f75246998a5719dbfc845612f90219dcd243c', 1, 0, 1798366090227, 1798366090227, 1798366090538, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (14, 11, 11, '12.txt', 'done', true, 33, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, '0f47de53e978635418d7af1ae522b6f0f5946b12352a9a43f1731289fd901820', 1, 0, 1798366090227, 1798366090227, 1798366090538, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (15, 11, 11, '13.txt', 'done', true, 33, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, 'e2d99f33050ec8d3abc32b95c8c8c038996d5c39f107494346e5deb8e23beb57', 1, 0, 1798366090227, 1798366090227, 1798366090538, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (24, 12, 12, 'café', 'queued', true, 25, 0, NULL, '01a2b6f8-d547-7000-a8a8-4f2548855524', 'ba835343-5049-4edc-94ac-b104299edd85', 'partner:open/café', 'text/x-menu', '3cd49937a374361495e0055165790e813af4e12db1a259c6f661a5f4a9ab64e4', 0, 0, 1798366090570, 1798366090570, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (25, 12, 12, 'form/a.txt', 'queued', true, 30, 0, NULL, '01a2b6f8-d55c-7000-84e2-31bd196aff13', 'ba835343-5049-4edc-94ac-b104299edd85', 'partner:open/form/a.txt', NULL, '5c5ab701789eb7187b33103aa33cb220b34b94830ea83a0af9eecbb1a9f27225', 0, 0, 1798366090593, 1798366090593, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (26, 12, 12, 'form/b.txt', 'queued', true, 30, 0, NULL, '01a2b6f8-d55e-7000-8a51-7d09205b0abf', 'ba835343-5049-4edc-94ac-b104299edd85', 'partner:open/form/b.txt', NULL, '9ec39e02a177f8b120461663c36727f6f2377a5690901491e694a6c27f710bef', 0, 0, 1798366090593, 1798366090593, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (27, 12, 12, 'listed.txt', 'queued', true, 30, 1580608922000000000, 'src:listed.txt', NULL, NULL, NULL, NULL, NULL, 0, 0, 1798366090609, 1798366090609, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (28, 13, 13, 'body.txt', 'queued', true, 28, 0, NULL, '01a2b6f8-d59c-7000-a375-ed2e099acb50', 'ba835343-5049-4edc-94ac-b104299edd85', 'partner:paused/body.txt', NULL, '2f1d354076bdd3e9357c7b4fdaf8161c59b6a17c2e16101d1e9e3c3ee5487259', 0, 0, 1798366090655, 1798366090655, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (29, 14, 14, 'replaced.bin', 'queued', true, 10486760, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1798366090686, 1798366090686, NULL, NULL);
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (30, 14, 14, 'resumed.bin', 'queued', true, 10486760, 1580608922000000000, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 1798366090686, 1798366090686, NULL, NULL);


--
-- Data for Name: flyway_schema_history; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.flyway_schema_history VALUES (1, '1', 'queue', 'SQL', 'V1__queue.sql', 886473394, 'sluice', '2026-12-27 10:08:07.899974', 46, true);


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (11, '01a2b6f8-d3e0-7000-bc0d-b01b63f0c312', NULL, 'partner', 'queued/', 'src:queued', '["*.txt"]', '["*.tmp"]', 'sent-unchanged', 'hooks:queued', 'queued-job', '30f4912b-018e-37ba-bd6c-d6f05310cc9c', 6, 3, 'running', false, 0, true, false, NULL, NULL, NULL, 1798366090208, NULL, false, 9, 3, 0, 0, 0, 396, 99, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (6, '01a2b6f8-d07e-7000-92f0-ae173a8c6cc3', NULL, 'twin', '', 'src:sent', '[]', '[]', 'none', NULL, NULL, NULL, NULL, 1, 'succeeded', false, 0, true, false, NULL, NULL, NULL, 1798366089342, 1798366089396, false, 0, 1, 0, 0, 0, 30, 30, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (1, '01a2b6f8-cdc6-7000-bed5-79a3d775ddb5', NULL, 'plain', '', 'src:sent', '[]', '[]', 'none', NULL, NULL, NULL, NULL, 1, 'succeeded', false, 0, true, false, NULL, NULL, NULL, 1798366088647, 1798366088883, false, 0, 1, 0, 0, 0, 30, 30, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (2, '01a2b6f8-cee1-7000-b67e-5cd4ea19322d', NULL, 'header', '', 'src:sent', '[]', '[]', 'none', NULL, NULL, NULL, NULL, 1, 'succeeded', false, 0, true, false, NULL, NULL, NULL, 1798366088929, 1798366089008, false, 0, 1, 0, 0, 0, 30, 30, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (12, '01a2b6f8-d53e-7000-8e82-8331ade0c48e', NULL, 'partner', 'open/', NULL, '[]', '[]', 'none', NULL, 'open-job', '6a64e996-93c4-3451-803f-3ae3ebc31f62', NULL, 1, 'running', false, 0, false, false, NULL, NULL, NULL, 1798366090558, NULL, false, 4, 0, 0, 0, 0, 115, 0, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (3, '01a2b6f8-cf4d-7000-8d8d-c099d278bec1', NULL, 'login', '', 'src:sent', '[]', '[]', 'none', NULL, NULL, NULL, NULL, 1, 'succeeded', false, 0, true, false, NULL, NULL, NULL, 1798366089038, 1798366089094, false, 0, 1, 0, 0, 0, 30, 30, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (7, '01a2b6f8-d0c1-7000-8691-75e35b3cd849', NULL, 'partner', 'failed/', NULL, '[]', '[]', 'none', NULL, NULL, NULL, NULL, 1, 'failed', false, 0, true, false, NULL, NULL, '3 of 3 files failed, such as body.txt: HTTP 422 Unprocessable Entity', 1798366089409, 1798366089512, false, 0, 0, 0, 3, 0, 91, 0, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (4, '01a2b6f8-cfa5-7000-8976-f3a33ca55142', NULL, 'query', '', 'src:sent', '[]', '[]', 'none', NULL, NULL, NULL, NULL, 1, 'succeeded', false, 0, true, false, NULL, NULL, NULL, 1798366089125, 1798366089185, false, 0, 1, 0, 0, 0, 30, 30, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (13, '01a2b6f8-d57e-7000-8a60-5d78c380ac4d', NULL, 'partner', 'paused/', NULL, '[]', '[]', 'none', NULL, NULL, NULL, NULL, 1, 'paused', false, 1, true, false, NULL, NULL, NULL, 1798366090622, NULL, false, 1, 0, 0, 0, 0, 28, 0, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (5, '01a2b6f8-d01b-7000-bf11-e7942a5b3261', NULL, 'named', '', 'src:sent', '[]', '[]', 'none', NULL, NULL, NULL, NULL, 1, 'succeeded', false, 0, true, false, NULL, NULL, NULL, 1798366089243, 1798366089318, false, 0, 1, 0, 0, 0, 30, 30, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (8, '01a2b6f8-d136-7000-8d96-08add27d73fb', -1, 'partner', '', NULL, '[]', '[]', 'none', NULL, NULL, NULL, NULL, 1, 'succeeded', false, 0, true, false, NULL, NULL, NULL, 1798366089526, 1798366089551, false, 0, 1, 0, 0, 0, 5, 5, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (9, '01a2b6f8-d171-7000-8bd2-c9ec44815118', NULL, 'plain', 'empty/', NULL, '[]', '[]', 'none', 'hooks:done', NULL, NULL, NULL, 1, 'succeeded', false, 0, true, false, NULL, NULL, NULL, 1798366089586, 1798366089595, false, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (10, '01a2b6f8-d3ad-7000-8a23-fcbd67d11452', -1, 'partner', '', NULL, '[]', '[]', 'none', NULL, 'single', '2f8fb5fd-158b-3ef9-b9dc-2e8b03bae30b', NULL, 1, 'running', false, 0, true, false, NULL, NULL, NULL, 1798366090157, NULL, false, 1, 0, 0, 0, 0, 30, 0, 0);
INSERT INTO public.jobs OVERRIDING SYSTEM VALUE VALUES (14, '01a2b6f8-d5b5-7000-a9bc-259c510beb18', NULL, 'archive', 'big/', 'src:big', '[]', '[]', 'none', NULL, NULL, NULL, NULL, 1, 'running', false, 0, true, false, NULL, NULL, NULL, 1798366090677, NULL, false, 2, 0, 0, 0, 0, 20973520, 0, 0);


--
-- Data for Name: leases; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.leases OVERRIDING SYSTEM VALUE VALUES (1, 'ba835343-5049-4edc-94ac-b104299edd85', 1798366106155, '{"files":[{"job":"01a2b6f8-d3e0-7000-bc0d-b01b63f0c312","key":"10.txt","bytes":0},{"job":"01a2b6f8-d3ad-7000-8a23-fcbd67d11452","key":"single.txt","bytes":0},{"job":"01a2b6f8-d5b5-7000-a9bc-259c510beb18","key":"resumed.bin","bytes":10485760},{"job":"01a2b6f8-d5b5-7000-a9bc-259c510beb18","key":"replaced.bin","bytes":10485760}],"requests":{"named":0,"partner":2,"src":0,"plain":0,"other-twin":0,"query":0,"header":0,"archive":2,"login":0,"hooks":1,"twin":0}}');


--
-- Data for Name: outbox; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.outbox OVERRIDING SYSTEM VALUE VALUES (1, 'hooks', 'done', 'webhook', '01a2b6f8-d17b-7000-b6df-751f3042ddf8', '{"id":"01a2b6f8-d171-7000-8bd2-c9ec44815118","state":"succeeded","from":null,"to":"plain:empty","maxParallel":null,"weight":1,"include":[],"exclude":[],"skip":"none","notify":{"to":"hooks:done"},"doneAdding":true,"reason":null,"createdAt":"2026-12-27T10:08:09.586Z","finishedAt":"2026-12-27T10:08:09.595Z","files":{"total":0,"queued":0,"active":0,"done":0,"skipped":0,"failed":0,"cancelled":0},"bytes":{"total":0,"done":0,"skipped":0,"active":0}}', 1, 1798366090117, 1);


--
-- Data for Name: parts; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.parts VALUES (29, 1, 'old-1');
INSERT INTO public.parts VALUES (30, 1, 'old-1');
INSERT INTO public.parts VALUES (29, 3, 'old-3');
INSERT INTO public.parts VALUES (30, 3, 'old-3');


--
-- Data for Name: remotes; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.remotes OVERRIDING SYSTEM VALUE VALUES (1, 'partner', 2, 0, '');


--
-- Data for Name: shares; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.shares VALUES (1, 'job:01a2b6f8-d3e0-7000-bc0d-b01b63f0c312', 6, 6);
INSERT INTO public.shares VALUES (1, 'remote:partner', 2, 2);
INSERT INTO public.shares VALUES (1, 'remote:archive', 4, 4);
INSERT INTO public.shares VALUES (1, 'remote:hooks', 1, 1);


--
-- Data for Name: store; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.store VALUES ('2b67826f7f7e6fb4');


--
-- Data for Name: uploads; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.uploads VALUES (30, 'old-resumed.bin', 5242880, '10486760-1580608922000000000-1798366085777415739-2179091');
INSERT INTO public.uploads VALUES (29, 'old-replaced.bin', 5242880, '10486760-1580608922000000000-1798366085824994752-2179092');


--
-- Name: claims_token_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.claims_token_seq', 29, true);


--
-- Name: files_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.files_id_seq', 30, true);


--
-- Name: jobs_number_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.jobs_number_seq', 14, true);


--
-- Name: leases_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.leases_id_seq', 1, true);


--
-- Name: outbox_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.outbox_id_seq', 1, true);


--
-- Name: remotes_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.remotes_id_seq', 1, true);


--
-- Name: claims claims_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (token);


--
-- Name: claims claims_target_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.claims
    ADD CONSTRAINT claims_target_key UNIQUE (target);


--
-- Name: delivered delivered_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.delivered
    ADD CONSTRAINT delivered_pkey PRIMARY KEY (target);


--
-- Name: discards discards_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.discards
    ADD CONSTRAINT discards_pkey PRIMARY KEY (holder, body);


--
-- Name: files files_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);


--
-- Name: flyway_schema_history flyway_schema_history_pk; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);


--
-- Name: jobs jobs_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_id_key UNIQUE (id);


--
-- Name: jobs jobs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (number);


--
-- Name: leases leases_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (id);


--
-- Name: outbox outbox_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);


--
-- Name: parts parts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.parts
    ADD CONSTRAINT parts_pkey PRIMARY KEY (file, number);


--
-- Name: remotes remotes_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.remotes
    ADD CONSTRAINT remotes_name_key UNIQUE (name);


--
-- Name: remotes remotes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.remotes
    ADD CONSTRAINT remotes_pkey PRIMARY KEY (id);


--
-- Name: shares shares_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.shares
    ADD CONSTRAINT shares_pkey PRIMARY KEY (lease, scope);


--
-- Name: uploads uploads_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.uploads
    ADD CONSTRAINT uploads_pkey PRIMARY KEY (file);


--
-- Name: files_by_body; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX files_by_body ON public.files USING btree (body) WHERE (body IS NOT NULL);


--
-- Name: files_by_body_path; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX files_by_body_path ON public.files USING btree (body_path, state, id) WHERE (body_path IS NOT NULL);


--
-- Name: files_by_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX files_by_key ON public.files USING btree (job, key);


--
-- Name: files_failed; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX files_failed ON public.files USING btree (job, key) WHERE (state = 'failed'::text);


--
-- Name: files_queued; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX files_queued ON public.files USING btree (lane, next_attempt_at, queued_at, id) WHERE (state = 'queued'::text);


--
-- Name: flyway_schema_history_s_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX flyway_schema_history_s_idx ON public.flyway_schema_history USING btree (success);


--
-- Name: jobs_by_idempotency_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX jobs_by_idempotency_key ON public.jobs USING btree (idempotency_key) WHERE (idempotency_key IS NOT NULL);


--
-- Name: jobs_by_state; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_state ON public.jobs USING btree (state, id);


--
-- Name: jobs_cancelling; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_cancelling ON public.jobs USING btree (number) WHERE cancelling;


--
-- Name: jobs_finished; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_finished ON public.jobs USING btree (finished_at) WHERE (finished_at IS NOT NULL);


--
-- Name: jobs_forgotten; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_forgotten ON public.jobs USING btree (number) WHERE forgotten;


--
-- Name: jobs_scanning; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_scanning ON public.jobs USING btree (number) WHERE scanning;


--
-- Name: outbox_by_remote; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX outbox_by_remote ON public.outbox USING btree (remote, next_attempt_at);


--
-- PostgreSQL database dump complete
--


