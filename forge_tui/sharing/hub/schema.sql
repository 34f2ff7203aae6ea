-- The role that runs this owns the hub. Every other role sees and changes only the rows that `grants` gives it.
CREATE SCHEMA IF NOT EXISTS forge_hub;

CREATE TABLE forge_hub.hub (layout integer NOT NULL);

-- The project '*' stands for all of them.
CREATE TABLE forge_hub.grants (
    project text COLLATE "C",
    role regrole,
    publishes boolean NOT NULL,
    PRIMARY KEY (project, role)
);

CREATE TABLE forge_hub.projects (
    project text COLLATE "C" PRIMARY KEY CHECK (project ~ '^[^/,*[:space:][:cntrl:]]{1,100}$'),
    commit text NOT NULL CHECK (commit ~ '^[0-9a-f]{40,64}$'),
    committed_at bigint NOT NULL,
    digest text NOT NULL,
    items integer NOT NULL CHECK (items >= 0),
    published_at timestamptz NOT NULL DEFAULT now(),
    published_by name NOT NULL DEFAULT current_user
);

-- `document` is the file as the commit has it, and `words` its terms in order.
CREATE TABLE forge_hub.items (
    project text COLLATE "C",
    number integer CHECK (number >= 0),
    id text COLLATE "C" NOT NULL,
    path text NOT NULL CHECK (length(path) <= 1000),
    words text NOT NULL,
    document text NOT NULL CHECK (octet_length(document) <= 2097152),
    PRIMARY KEY (project, number)
);
CREATE INDEX ON forge_hub.items (id);

CREATE TABLE forge_hub.keys (
    project text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    written text NOT NULL,
    number integer NOT NULL
);
CREATE INDEX ON forge_hub.keys (kind, key, project);
CREATE INDEX ON forge_hub.keys (project);

-- Which items have a term: first the `heads` that have it outside their body. This is no tsvector, because under
-- row-level security PostgreSQL does not use a full-text index.
CREATE TABLE forge_hub.terms (
    project text COLLATE "C" NOT NULL,
    term text COLLATE "C" NOT NULL,
    items integer NOT NULL CHECK (items > 0),
    heads integer NOT NULL,
    numbers integer[] NOT NULL CHECK (cardinality(array_remove(numbers, NULL)) = items),
    weights smallint[] NOT NULL CHECK (cardinality(array_remove(weights, NULL)) = items),
    PRIMARY KEY (term, project) INCLUDE (items)
);
CREATE INDEX ON forge_hub.terms (project);

ALTER TABLE forge_hub.grants ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON forge_hub.grants FOR SELECT USING (pg_has_role(role::oid, 'USAGE'));

DO $$
DECLARE
    name text;
    granted text := 'project IN (SELECT g.project FROM forge_hub.grants g WHERE %1$s)
        OR EXISTS (SELECT FROM forge_hub.grants g WHERE g.project = ''*'' AND %1$s)';
BEGIN
    FOREACH name IN ARRAY ARRAY['projects', 'items', 'keys', 'terms'] LOOP
        EXECUTE format('ALTER TABLE forge_hub.%I ENABLE ROW LEVEL SECURITY', name);
        EXECUTE format('CREATE POLICY reads ON forge_hub.%I FOR SELECT USING (%s)', name, format(granted, 'true'));
        EXECUTE format(
            'CREATE POLICY adds ON forge_hub.%I FOR INSERT WITH CHECK (%s)', name, format(granted, 'g.publishes')
        );
        EXECUTE format(
            'CREATE POLICY removes ON forge_hub.%I FOR DELETE USING (%s)', name, format(granted, 'g.publishes')
        );
    END LOOP;
END $$;

CREATE POLICY signed ON forge_hub.projects AS RESTRICTIVE FOR INSERT
    WITH CHECK (published_by = current_user AND published_at = now());
