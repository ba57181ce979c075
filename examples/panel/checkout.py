def checkout(db, payments, mail, cart):
    with db.transaction():
        order = db.insert_order(cart)
        payments.charge(cart.card, order.total)
        mail.send(cart.email, "Your order", order.download_link)
    return order
