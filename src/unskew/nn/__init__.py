"""What every model here needs: loading, batching, frozen layers and storage."""
