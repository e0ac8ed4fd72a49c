"""The numerical engine behind :func:`pcalesson.pca`: from a checked table to σ and V.

`deviations` centers the table, `prepared` scales it, `routes` decomposes it, and `conventions`
settles the rank and the signs. Start with `routes`. It calls on `eigenpairs`, `lanczos`,
`triangles` and `factorizations`, and `trust` says how far to believe them. The long loops over a
table are in `sums`, `products` and `operators`; `blocks` and `threads` cut them up.
"""
