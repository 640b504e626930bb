def lookup_order(order_id: str) -> str:
    """Get the status of an order."""
    return f"{order_id} is on its way"


def issue_refund(order_id: str) -> str:
    """Refund a broken item."""
    return f"{order_id} is refunded"
