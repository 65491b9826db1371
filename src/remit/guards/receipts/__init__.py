"""What a parent is told along with its child's report.

While the child works, `notes` adds to its `Receipt`, which waits in `store`. At the parent's next
news of the child, `delivery` takes it out, adds the files from the record of changes, and has
`wording` say it.
"""
