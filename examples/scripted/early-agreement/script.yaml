options: {}
seats:
  north:
    r0: |
      CLAIM: The table stays locked against reads and writes for the whole backfill, because the ALTER and the UPDATE share one transaction.
      EVIDENCE: 0042_order_email.sql:2-4 "BEGIN; ALTER TABLE orders ADD COLUMN email text; UPDATE orders"
      CONFIDENCE: 0.95
      FALSIFIER: A SELECT on orders returns while the migration is in its UPDATE.
      SEVERITY: blocker

      CLAIM: The index is built without CONCURRENTLY, which blocks writes even in a transaction of its own.
      EVIDENCE: 0042_order_email.sql:6 "CREATE INDEX orders_email"
      CONFIDENCE: 0.9
      FALSIFIER: An INSERT succeeds during the index build.
      SEVERITY: major

      VERDICT INPUT: Split it up: add the column, backfill in batches, then build the index concurrently.
      COUNTER: If the backfill takes only minutes, a quiet hour is simpler than three deployments.
      STANCE: dont
    match: &match "SAME: {P:stays locked} {P:exclusive lock}\nSAME: {P:CONCURRENTLY} {P:plain CREATE}"
  south:
    r0: |
      CLAIM: The exclusive lock that ALTER TABLE takes is held until COMMIT, so orders is down while 80 million rows are rewritten.
      EVIDENCE: 0042_order_email.sql:3 "ALTER TABLE orders ADD COLUMN email text"; 0042_order_email.sql:1 "80 million rows"
      CONFIDENCE: 0.9
      FALSIFIER: pg_locks shows no exclusive lock on orders after the ALTER returns.
      SEVERITY: blocker

      CLAIM: A plain CREATE INDEX stops writes to orders until it ends.
      EVIDENCE: 0042_order_email.sql:6 "CREATE INDEX orders_email"
      CONFIDENCE: 0.85
      FALSIFIER: An order is placed while the index is being built.
      SEVERITY: major

      VERDICT INPUT: Do not run it live. Commit the new column first, and backfill outside that transaction.
      COUNTER: Orders placed during a batched backfill will have no email until the application writes one.
      STANCE: dont
    match: *match
