"""The tables of a project file, as the migrations that lead to them."""

from collections.abc import Callable
from sqlite3 import Connection

from tartui.store.upgrades.documents import UPGRADE_SOURCES, upgrade_documents
from tartui.store.upgrades.events import upgrade_events
from tartui.store.upgrades.ledger import upgrade_ledger
from tartui.store.upgrades.links import upgrade_links

APPLICATION_ID = 0x54415254  # "TART", in the SQLite header

# MIGRATIONS[v] takes a file from format v to v + 1. Released entries are never edited.
MIGRATIONS: list[list[str | Callable[[Connection], None]]] = [
    [
        """CREATE TABLE inputs (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL,
            path TEXT NOT NULL,
            digest TEXT NOT NULL,
            columns TEXT NOT NULL,  -- JSON: the original columns besides title and text
            text_column TEXT NOT NULL,
            labels_withheld INTEGER NOT NULL,
            time TEXT NOT NULL
        )""",
        """CREATE TABLE documents (
            row INTEGER PRIMARY KEY,  -- 0, 1, 2, ... without gaps: the row in every matrix
            input INTEGER NOT NULL REFERENCES inputs,
            id TEXT NOT NULL UNIQUE,
            file TEXT NOT NULL,
            page INTEGER,
            source TEXT NOT NULL,
            section TEXT NOT NULL,
            date TEXT NOT NULL,
            duplicate_of INTEGER REFERENCES documents,
            title TEXT NOT NULL,
            authors TEXT NOT NULL,
            fields TEXT NOT NULL,  -- JSON
            text TEXT NOT NULL
        )""",
        "CREATE INDEX documents_by_input ON documents (input, page)",
        """CREATE VIRTUAL TABLE search USING fts5 (
            title, text, details, content = '',
            tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
        )""",
        """CREATE TABLE scopes (
            id INTEGER PRIMARY KEY,
            description TEXT NOT NULL,
            documents TEXT NOT NULL  -- JSON: rows
        )""",
        """CREATE TABLE topics (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL UNIQUE COLLATE NOCASE,
            criteria TEXT NOT NULL DEFAULT '',
            keywords TEXT NOT NULL DEFAULT '',
            settings TEXT NOT NULL DEFAULT '{}',  -- JSON
            scope INTEGER REFERENCES scopes
        )""",
        "INSERT INTO topics (name) VALUES ('default')",
        """CREATE TABLE reviewers (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL UNIQUE COLLATE NOCASE
        )""",
        """CREATE TABLE batches (
            id INTEGER PRIMARY KEY,
            topic INTEGER NOT NULL REFERENCES topics,
            reviewer INTEGER NOT NULL REFERENCES reviewers,
            scope INTEGER REFERENCES scopes,
            number INTEGER NOT NULL,
            ranker TEXT NOT NULL,
            members TEXT NOT NULL,  -- JSON: [row, origin] pairs
            UNIQUE (topic, number)
        )""",
        """CREATE TABLE decisions (
            id INTEGER PRIMARY KEY,
            topic INTEGER NOT NULL REFERENCES topics,
            document INTEGER NOT NULL REFERENCES documents,
            reviewer INTEGER NOT NULL REFERENCES reviewers,
            decision TEXT,
            note TEXT NOT NULL,
            tags TEXT NOT NULL,  -- JSON
            time TEXT NOT NULL,
            batch INTEGER,
            ranker TEXT NOT NULL,
            origin TEXT NOT NULL,
            scope INTEGER REFERENCES scopes,
            undoes INTEGER REFERENCES decisions
        )""",
        """CREATE TRIGGER decisions_are_not_updated BEFORE UPDATE ON decisions
            BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END""",
        """CREATE TRIGGER decisions_are_not_deleted BEFORE DELETE ON decisions
            BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END""",
        """CREATE TABLE clusterings (
            basis TEXT PRIMARY KEY,  -- a number of clusters, or a column
            clusters TEXT NOT NULL  -- JSON: each cluster's name and rows
        )""",
    ],
    [
        "ALTER TABLE documents ADD COLUMN details TEXT NOT NULL DEFAULT '{}'",  # JSON
        "ALTER TABLE documents ADD COLUMN unreadable INTEGER NOT NULL DEFAULT 0",
        "UPDATE documents SET unreadable = 1 WHERE title = '' AND text = ''",
        # Format 1 did not tell a scan from a blank page, so either is taken for a scan.
        """UPDATE documents SET unreadable = 1, details = '{"image_only": "1"}'
            WHERE page NOT NULL AND text = ''""",
        "CREATE INDEX unreadable_documents ON documents (unreadable) WHERE unreadable",
        "CREATE INDEX duplicates ON documents (duplicate_of) WHERE duplicate_of NOT NULL",
        "CREATE INDEX pages ON documents (page) WHERE page NOT NULL",
        # The entries of one action share the id of its first; NULL for an entry on its own.
        # The entries of format 1 get 0.
        "ALTER TABLE decisions ADD COLUMN action INTEGER DEFAULT 0",
        # JSON: the members' scores when they were offered, and the protocol's state
        "ALTER TABLE batches ADD COLUMN details TEXT NOT NULL DEFAULT '{}'",
        """CREATE TABLE duplicate_links (
            one INTEGER NOT NULL REFERENCES documents,  -- the lower row
            other INTEGER NOT NULL REFERENCES documents,
            verdict TEXT NOT NULL,  -- found: same, doubtful; the user's: merged, apart
            reason TEXT NOT NULL,
            PRIMARY KEY (one, other)
        ) WITHOUT ROWID""",
        "CREATE INDEX duplicate_links_by_other ON duplicate_links (other)",
        """CREATE TABLE duplicate_keys (
            end_row INTEGER PRIMARY KEY,  -- a run of examined documents ends before it
            version INTEGER NOT NULL,
            keys BLOB NOT NULL  -- little-endian (hash, row) pairs
        )""",
        """CREATE TABLE samples (
            id INTEGER PRIMARY KEY,
            topic INTEGER NOT NULL REFERENCES topics,
            time TEXT NOT NULL,
            design TEXT NOT NULL,  -- JSON: the test, its seed, the reviews and the strata
            members TEXT NOT NULL  -- JSON: [row, stratum] pairs in the order shown
        )""",
        """CREATE TABLE feeds (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            url TEXT NOT NULL UNIQUE,
            name TEXT NOT NULL,
            source_type TEXT NOT NULL,
            section TEXT NOT NULL,
            universum INTEGER NOT NULL,
            validators TEXT NOT NULL DEFAULT '{}',  -- JSON: headers of a conditional request
            fetched TEXT NOT NULL DEFAULT '',
            problem TEXT NOT NULL DEFAULT ''
        )""",
        """CREATE TABLE feed_items (
            key TEXT PRIMARY KEY,  -- an item's link or id
            feed INTEGER NOT NULL,  -- it may have been removed since
            document INTEGER REFERENCES documents  -- NULL: a link that held no article
        ) WITHOUT ROWID""",
        # Fewer merges of the index make a large import quicker.
        "INSERT INTO search (search, rank) VALUES ('automerge', 16), ('crisismerge', 32)",
        "CREATE TABLE host_pauses (host TEXT PRIMARY KEY, until REAL NOT NULL)",
        """CREATE TABLE summaries (
            topic INTEGER NOT NULL REFERENCES topics,
            document INTEGER NOT NULL REFERENCES documents,
            theme TEXT NOT NULL,
            summary TEXT NOT NULL,
            PRIMARY KEY (topic, document)
        )""",
    ],
    [
        # Sources. `model.source.Source` explains the columns.
        "ALTER TABLE inputs ADD COLUMN first_digest TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE inputs ADD COLUMN awaited TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE inputs ADD COLUMN options TEXT NOT NULL DEFAULT '{}'",  # JSON
        "ALTER TABLE inputs ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE inputs ADD COLUMN decided TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE inputs ADD COLUMN supplement INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX decided_inputs ON inputs (decided) WHERE decided != ''",
        "CREATE INDEX withdrawn_inputs ON inputs (id) WHERE withdrawn",
        "CREATE INDEX unfinished_inputs ON inputs (id) WHERE digest = '' OR awaited != ''",
        "CREATE INDEX inputs_by_path ON inputs (path)",
        """CREATE TABLE input_copies (
            input INTEGER NOT NULL REFERENCES inputs,
            path TEXT NOT NULL,
            PRIMARY KEY (input, path)
        ) WITHOUT ROWID""",
        # Documents, their past, and what they are to each other.
        "ALTER TABLE documents ADD COLUMN kind TEXT NOT NULL DEFAULT 'record'",
        "ALTER TABLE documents ADD COLUMN text_state TEXT NOT NULL DEFAULT 'extracted'",
        """CREATE TABLE earlier_versions (
            id INTEGER PRIMARY KEY,
            document INTEGER NOT NULL REFERENCES documents,
            replaced TEXT NOT NULL,  -- the time
            content TEXT NOT NULL  -- JSON: the whole document as it was
        )""",
        "CREATE INDEX versions_by_document ON earlier_versions (document, replaced)",
        "CREATE INDEX versions_by_time ON earlier_versions (replaced)",
        """CREATE TABLE feed_versions (  -- how a feed last gave an item, to notice corrections
            url TEXT NOT NULL,  -- the feed's
            document INTEGER NOT NULL REFERENCES documents,
            title TEXT NOT NULL,  -- a digest, as is the summary
            summary TEXT NOT NULL,
            updated TEXT NOT NULL,
            PRIMARY KEY (url, document)
        ) WITHOUT ROWID""",
        """CREATE TABLE relations (
            document INTEGER NOT NULL REFERENCES documents,
            relation TEXT NOT NULL,
            other INTEGER NOT NULL REFERENCES documents,
            version INTEGER NOT NULL DEFAULT 0,  -- how often a user has made or removed it
            removed INTEGER NOT NULL DEFAULT 0,
            PRIMARY KEY (document, relation, other)
        ) WITHOUT ROWID""",
        "CREATE INDEX relations_by_other ON relations (other)",
        """CREATE TABLE message_ids (
            message_id TEXT NOT NULL,
            role TEXT NOT NULL,  -- the mail's own, or one that it answers
            document INTEGER NOT NULL REFERENCES documents,
            PRIMARY KEY (message_id, role, document)
        ) WITHOUT ROWID""",
        "ALTER TABLE duplicate_links ADD COLUMN version INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE duplicate_links ADD COLUMN key INTEGER NOT NULL DEFAULT 0",
        "CREATE TABLE clustering_in_use (basis TEXT NOT NULL)",  # at most one row
        # The ledger and the log of events, in a form that copies can merge.
        "ALTER TABLE decisions ADD COLUMN key INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE decisions ADD COLUMN public INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE decisions ADD COLUMN stage TEXT NOT NULL DEFAULT 'screening'",
        "ALTER TABLE decisions ADD COLUMN reason TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE batches ADD COLUMN stage TEXT NOT NULL DEFAULT 'screening'",
        "ALTER TABLE topics ADD COLUMN plan TEXT NOT NULL DEFAULT '{}'",  # JSON
        "ALTER TABLE reviewers ADD COLUMN continues INTEGER REFERENCES decisions",
        "CREATE INDEX decisions_by_document ON decisions (document)",
        """CREATE TABLE replacements (
            entry INTEGER NOT NULL REFERENCES decisions,
            part TEXT NOT NULL,  -- label or note
            replaced INTEGER NOT NULL REFERENCES decisions,
            PRIMARY KEY (entry, part, replaced)
        ) WITHOUT ROWID""",
        """CREATE TRIGGER replacements_are_not_updated BEFORE UPDATE ON replacements
            BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END""",
        """CREATE TRIGGER replacements_are_not_deleted BEFORE DELETE ON replacements
            BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END""",
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY,
            key TEXT NOT NULL UNIQUE,  -- the same in every copy of the project
            time TEXT NOT NULL,
            action TEXT NOT NULL,
            topic TEXT NOT NULL,  -- its name, or '' for the whole project
            reviewer TEXT NOT NULL,  -- '' if nobody gave a name
            details TEXT NOT NULL  -- JSON
        )""",
        # Full texts. `store.full_texts.Pdf` explains the columns.
        """CREATE TABLE full_texts (
            digest TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            path TEXT NOT NULL,
            state TEXT NOT NULL,
            document INTEGER REFERENCES documents,
            why TEXT NOT NULL,
            problem TEXT NOT NULL,
            heading TEXT NOT NULL,
            basis TEXT NOT NULL,
            version INTEGER NOT NULL,
            time TEXT NOT NULL,
            key INTEGER NOT NULL,
            candidates TEXT NOT NULL  -- JSON: rows
        )""",
        "CREATE INDEX full_texts_by_document ON full_texts (document)",
        """CREATE TABLE full_text_pages (
            digest TEXT NOT NULL,
            page INTEGER NOT NULL,
            text TEXT NOT NULL,
            PRIMARY KEY (digest, page)
        )""",
        # Searches, their rounds, and outside scores.
        "ALTER TABLE inputs ADD COLUMN kind TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE inputs ADD COLUMN database TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE inputs ADD COLUMN search_date TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE inputs ADD COLUMN search_string TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE inputs ADD COLUMN round INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE inputs ADD COLUMN search_edits TEXT NOT NULL DEFAULT '{}'",  # JSON
        "CREATE INDEX inputs_by_round ON inputs (round)",
        """CREATE TABLE scores (
            topic INTEGER NOT NULL REFERENCES topics,
            scorer TEXT NOT NULL,  -- a column, or a model
            basis TEXT NOT NULL,  -- a digest of what a model was asked; '' for a column
            document INTEGER NOT NULL REFERENCES documents,
            score REAL,  -- NULL: no answer could be had
            time TEXT NOT NULL,
            details TEXT NOT NULL,  -- JSON: such as a reason, a quote and a count of tokens
            PRIMARY KEY (topic, scorer, basis, document)
        )""",
        "CREATE INDEX scores_by_document ON scores (document)",
        # Custody. `store.custody` explains the columns.
        """CREATE TABLE custodians (
            input INTEGER NOT NULL REFERENCES inputs ON DELETE CASCADE,
            path TEXT NOT NULL,  -- the source's, or a copy's
            custodian TEXT NOT NULL,
            given INTEGER NOT NULL,
            PRIMARY KEY (input, path)
        ) WITHOUT ROWID""",
        """CREATE TABLE natives (
            document INTEGER PRIMARY KEY REFERENCES documents,
            inside TEXT NOT NULL,
            digest TEXT NOT NULL,
            beside INTEGER NOT NULL,
            custodians TEXT NOT NULL,
            problem TEXT NOT NULL
        )""",
        "CREATE INDEX natives_by_custodians ON natives (custodians) WHERE custodians != ''",
        """CREATE TABLE exceptions (
            path TEXT NOT NULL,
            digest TEXT NOT NULL,
            custodian TEXT NOT NULL,
            cause TEXT NOT NULL,
            time TEXT NOT NULL,
            cleared TEXT NOT NULL,
            PRIMARY KEY (path, digest)
        ) WITHOUT ROWID""",
        """CREATE TABLE lost_parts (
            input INTEGER NOT NULL REFERENCES inputs ON DELETE CASCADE,
            inside TEXT NOT NULL,
            cause TEXT NOT NULL,
            PRIMARY KEY (input, inside)
        ) WITHOUT ROWID""",
        "DROP TABLE search",  # the index is in the cache
        # What the project already holds is converted last.
        *UPGRADE_SOURCES,
        upgrade_documents,
        upgrade_events,
        upgrade_ledger,
        upgrade_links,
    ],
]
